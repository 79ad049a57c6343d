"""Acting on views as a learner would."""

import base64
import re
from datetime import UTC, datetime


def answer(view, value):
    view.input.answer = value
    view.main.click()
    return view.feedback.value


def download(view):
    return base64.b64decode(re.search(r'base64,([^"]*)', view.saved.root.value)[1])


def upload(view, content, name="mine.json"):
    file = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    view.upload.value = [file | {"content": memoryview(content)}]
    return view.message.value


def overview(view):
    return view.overview.outputs[0]["data"]["text/html"]
