"""The part that a name plays in a request, told by the words around it."""

import builtins
import keyword
import re

from suture.guided.request import STOP_WORDS, Mention, Request

KINDS = "function|func|fn|method|property|class|constant|helper|decorator|generator|struct|macro"
ARTICLES = "(?: (?:the|a|an|our|its|that|this|old|existing|unused|deprecated|private|both))*"
PARAMETER = r"arguments?|args?|parameters?|params?|kwargs?|options?|flags?|keyword"
REFUSES = r"raise|throw|reject|refuse|guard|validate|disallow|forbid|error out|fail"
GIVES = r"return|give|hand|yield|exit|bail|do nothing|no - op"

_SUBJECT_OF = (
    "should|shouldn't|must|needs?|ought|has to|is|isn't|does|doesn't|returns|raises|crashes|fails"
    "|gives|gets|takes|can|can't|currently|always|never|throws|accepts|breaks|ignores|has|blows"
    "|chokes|only|still|seems|uses|:|'s"
)
_OBJECT_OF = (
    "in|inside|of|to|for|from|on|make|fix|let|have|give|change|update|remove|delete|drop|rename"
    "|move|document|annotate|is|after|before|above|below|modify|rewrite|edit|need|find|teach"
    "|improve|extend|simplify|deprecate|can|could|set|at"
)
# What follows one of these is something to use, compare with or spare: not the place to edit.
_REFERS = (
    "use|uses|using|call|calls|calling|like|as|with|via|than|instead of|after|before|above|below"
    "|next to|by|through|return|returns|raise|raises|raising|throw|reuse|reusing|delegate to|into"
    "|similar to|based on|wraps|wrapping|not|except|unlike|@|=|touch|leave|keep|keeping|alongside"
    "|lines of|emit|mirror|mirroring"
)
_OPENING = r"(?:^|[.;!?:] )(?:please |pls |can you |could you )?"
_NEXT_IS_OBJECT = "the|a|an|all|it|them|its|each|every|any|items|values"


def is_subject(mention: Mention) -> bool:
    """Whether a word stands where only the name of the thing to edit would."""
    if mention.precedes(KINDS) and mention.follows("the|^"):
        return True
    if mention.follows(f"(?:(?:{_OBJECT_OF})(?: the)?|the|^) ?(?:{KINDS})"):
        return True
    if re.search(rf"{_OPENING}$", f"{mention.before} ".lstrip()):
        return mention.precedes(_SUBJECT_OF)
    if re.search(rf"{_OPENING}(?:make|let|have|in|give|teach)$", mention.before):
        return not mention.precedes("sure")
    return False


def is_object(mention: Mention) -> bool:
    return mention.follows(f"^|(?:{_OBJECT_OF}){ARTICLES}")


def is_parameter(mention: Mention) -> bool:
    if mention.arguments is not None or not mention.text.islower():
        return False
    offered = mention.follows("add|an?|optional|new")
    return offered and mention.precedes(f"(?:keyword )?(?:{PARAMETER})|=(?! [=>])")


def must_exist(mention: Mention) -> bool:
    """Whether the request speaks of it as already there."""
    verbs = "make|let|fix|in|inside|from|of|change|update|remove|delete|drop|rename|move|document"
    said_of = mention.precedes(_SUBJECT_OF) and not mention.precedes(":")
    return said_of or mention.follows(f"(?:{verbs}|annotate|give)(?: the)?(?: (?:{KINDS}))?|the")


def is_reference(mention: Mention) -> bool:
    if mention.chained:
        return True  # in `a(...).b()`, it is `b` that is in question
    if mention.follows(
        r"^(?:when|if|on)? ?(?:i |you |we )?(?:call|calling|using)|(?:nobody|one) uses"
    ):
        return False
    return mention.precedes("=(?! [=>])") or mention.follows(
        f"(?:{_REFERS}){ARTICLES}(?: (?:{KINDS}))?"
    )


def stands_as_name(mention: Mention) -> bool:
    """Whether a word that is also a symbol's name is meant as that: `empty` often isn't."""
    if mention.is_code:
        return True
    if mention.quote:
        return mention.follows(f"^|(?:in|inside|of|fix|remove|delete|rename|{KINDS})")
    if is_subject(mention) or (mention.precedes(KINDS) and not mention.follows("a|an")):
        return True
    if mention.text.lower() in STOP_WORDS:
        return mention.follows("call|calls|'s|in|and") and not mention.precedes(_NEXT_IS_OBJECT)
    if mention.before and not mention.text.islower():
        return True
    if mention.follows("the|a|an|is|are|be") and not mention.follows("where is"):
        return False
    if mention.precedes(f"(?:and \\S+ )?(?:{_SUBJECT_OF})"):
        return True
    placed = mention.follows(f"^|{_OBJECT_OF}|{_REFERS}|when|calling|'s|,")
    may_be_verb = not mention.follows("give|make|of|in|inside|from|for|on")
    return placed and not (may_be_verb and mention.precedes(_NEXT_IS_OBJECT))


def is_vocabulary(mention: Mention) -> bool:
    """Words of the language itself, and of talk about code."""
    text = mention.text
    if keyword.iskeyword(text) or re.fullmatch(rf"{KINDS}|\w+(?:Error|Exception|Warning)", text):
        return True
    return hasattr(builtins, text) and not text.startswith("__")


def joined(request: Request, first: Mention, second: Mention) -> bool:
    """Whether two names are neighbours in a list."""
    between = request.text[first.end : second.start]
    joiner = r"/|\s*(?:,|,?\s*(?:and|&|\+|or)\s*(?:in |to |also )?)\s*"
    return first.end <= second.start and bool(re.fullmatch(joiner, between))
