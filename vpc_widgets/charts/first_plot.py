"""Gets a lesson's first plot on screen early. Does nothing in a notebook that never calls `expect`."""

import gc
import time

import ipywidgets
import traitlets

# The browser builds every output it has been sent before it paints any of them.
SECONDS_TO_PAINT = 0.25
# Imports make many objects and no garbage. At the usual threshold, looking for it takes a fifth of the wait.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
# The browser loads a module when it meets the first of its models.
A_MODEL_OF_EACH_MODULE = {"bqplot": "TooltipModel", "bqscales": "LinearScaleModel"}


class _BareModel(ipywidgets.Widget):
    _model_name = traitlets.Unicode().tag(sync=True)
    _model_module = traitlets.Unicode().tag(sync=True)
    _model_module_version = traitlets.Unicode("*").tag(sync=True)


class FirstPlot:
    def __init__(self) -> None:
        self._usual_threshold: tuple[int, ...] = ()  # set while the plot is expected
        self._made_at: float | None = None

    def expect(self) -> list[ipywidgets.Widget]:
        """Returns widgets for the caller to close. They have the browser load bqplot while Python does."""
        self._usual_threshold, self._made_at = self._usual_threshold or gc.get_threshold(), None
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        return [
            _BareModel(_model_module=module, _model_name=name)
            for module, name in A_MODEL_OF_EACH_MODULE.items()
        ]

    def note_plot(self) -> None:
        self._made_at = time.monotonic()

    def give_way(self) -> None:
        """Holds back the output after the first plot, if it follows at once, as in Run All."""
        if self._usual_threshold and self._made_at is not None:
            time.sleep(max(0, self._made_at + SECONDS_TO_PAINT - time.monotonic()))
            gc.set_threshold(*self._usual_threshold)
            self._usual_threshold = ()


first_plot = FirstPlot()
