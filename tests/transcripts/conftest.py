from support.agent_logs import log

__all__ = ["log"]
