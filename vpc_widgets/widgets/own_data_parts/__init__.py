"""The parts of lesson 15's widget: the learner's files, and what they take away."""
