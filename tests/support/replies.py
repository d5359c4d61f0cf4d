"""Scripted replies that come with a probability."""

import math

from suture.models.base import Reply, Token


def sure(text, chance):
    return Reply(text, tokens=(Token(text, math.log(chance), {}),))
