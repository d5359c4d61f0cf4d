"""From a model's name to its back end."""

from suture.models.backend import Streaming
from suture.models.names import Options, parse


def open_backend(name: str, options: Options) -> Streaming:
    parsed = parse(name)
    if parsed.kind == "ollama":
        from suture.models.ollama import Ollama

        return Ollama(parsed.target, options)
    if parsed.kind == "openai":
        from suture.models.openai import OpenAI

        return OpenAI(parsed.target, options)
    from suture.models.embedded.backend import Embedded
    from suture.models.embedded.runtime import Runtime

    return Embedded(Runtime(parsed, options))
