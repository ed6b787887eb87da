"""A scripted model that only names its actions, and answers each narrow prompt by its kind."""

from itertools import repeat

from tests.support.agent import Script
from tests.support.replies import say

# By the prompt's prefill: what the model says where a test does not care.
USUAL = {
    "Examples:": " none",
    "Calls:": "",
    "Import:": " none",
    "Sections:": " none",
    "Build it:": " as a single tool, from scratch",
    "Asks for:": " a page\nPages: 1",
    "These are:": " rules for the whole",
    "Place:": "",
    "Main file:": "",
    "It must hold:": " none",
    "Thing:": " page\nKind: content",
    "Meant to be rejected:": " none",
    "Title:": " Notes",
}


def do(path, operation="change it"):
    return f"Action: edit_file {path}\nDo: {operation}\n"


class SmallModel(Script):
    """Each of `bodies` is a whole answer. The part that the prompt already holds is left out."""

    def __init__(self, actions, bodies=(), answers=None, window=2048):
        self._actions = iter([actions] if isinstance(actions, str) else actions)
        self._bodies, self._answers = iter(bodies), USUAL | (answers or {})
        self.briefs = []
        super().__init__(repeat(self._reply), window=window, parameters=10**9)

    def generate(self, request, listener, cancel):
        if request.side_call and not self._cut_short:
            self.script.unsaid = ""
        return super().generate(request, listener, cancel)

    def _reply(self, request):
        prefill = request.prompt.prefill
        if prefill in self._answers:
            answer = self._answers[prefill]
            return answer(request) if callable(answer) else answer
        if not request.side_call:
            return "Done." if prefill else next(self._actions, say("Done."))
        self.briefs.append(request.prompt.messages[-1].content)
        body = next(self._bodies, None)
        assert body is not None, f"One attempt too many: {self.briefs[-1]}"
        opening = prefill.partition("```")[2].partition("\n")[2] if "```" in prefill else prefill
        return body.removeprefix(opening) + "```" * ("```" in prefill)
