"""`change`: the guided pipeline, which has the model write code as plain text and checks it."""

from collections.abc import Callable

from suture.agent.failures import clip
from suture.agent.tools.base import TEXT, Tool, tool
from suture.agent.workspace import Workspace
from suture.models.base import Model


def change_tool(space: Workspace, model: Callable[[], Model]) -> Tool:
    def change(path: str, request: str) -> str:
        from suture.guided.pipeline import propose

        proposal = propose(space.project, model(), request, [space.existing(path)])
        if proposal.change is None:
            return str(proposal.answer)
        done = space.commit(proposal.change, request)
        return f"{done}\n{clip(proposal.change.diff, 600)}{space.fixing.wrote()}"

    return tool(change, "Have code changed as your request says.", path=TEXT, request=TEXT)
