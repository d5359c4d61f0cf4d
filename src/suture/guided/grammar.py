"""The part that a name plays in a request, told by the words around it."""

import builtins
import keyword
import re
import sys

from suture.guided.request import STOP_WORDS, Mention, Request

KINDS = "function|func|fn|method|property|class|constant|helper|decorator|generator|struct|macro"
ARTICLES = "(?: (?:the|a|an|our|its|that|this|old|existing|unused|deprecated|private|both))*"
PARAMETER = r"arguments?|args?|parameters?|params?|kwargs?|options?|flags?|keyword"
REFUSES = (
    r"raise(?!(?: \S+){1,3} to the power)|throw(?! away| out)|reject|refuse|guard|validate|disallow"
    r"|forbid|error out|fail(?! gracefully| silently| softly)"
)
GIVES = r"return|give|hand|yield|exit|bail|do nothing|no - op"
EMPTY = {"None": "{} is None", "''": "{} == ''", '""': '{} == ""', "[]": "not {}", "{}": "not {}"}
"""The arguments that show an empty case, each with its test."""
SPARES = r"(?:not|don't|never|without) (?:touch|change|modify|edit|touching|changing)"
POLITE = r"^(?:(?:please|pls|can you|could you|also|then|and|now|just|ok|,) )*"
WISH = "should|must|make|fix|change|add|remove|delete|rename|replace|instead|update"
DOCS = (
    "doc ?strings?|documentation|doc comments?|jsdoc|(?:un)?documented|docs (?:for|of|to|on|should)"
    "|(?:^|(?<=[,.:;] )|(?:please|pls|you|and|also|to|just|only) )document"
    "|(?:add|write|needs?|no) docs"
)
HINTS = (
    r"type (?:- )?(?:hints?|annotations?|signature)|typehints?|(?:un)?annotated?|untyped"
    r"|(?:add|put|needs?|missing|no|lacks|wants?)(?: \w+){0,3}? (?:hints|annotations?|typing)"
    r"|(?:add|put|needs?|missing|lacks)(?: the| some| proper)? types|be typed"
    r"|return (?:types?|annotations?)(?! error)|mypy|pyright|(?:add|put) - > \w+"
)
DELETES = (
    r"remove|delete|drop|rm|del|kill|nuke|axe|scrap|ditch|rip out|take out|rid of|cut|trash"
    r"|take(?: \S+){1,4} out"
    r"|(?:don't|dont|not|no longer|never) (?:need|use|want)|nobody (?:uses|needs|calls)"
)

_SAID_OF_A_WHOLE = (
    rf"(?:{KINDS})(?:e?s)?|def|definitions?|decl\w*|variable|alias|wrapper|shim|stub|util|utility"
    r"|override|accessor|getter|classmethod|staticmethod|routine|implementation|code|thing"
    r"|(?:is )?(?:unused|deprecated|obsolete|dead(?! code))|entirely|completely|fully|totally"
    r"|permanently|altogether|outright|asap|here|for (?:good|now|me|us)"
    r"|at the (?:top|bottom|end)(?: of the (?:file|module|class))?"
)
_PHRASE_ENDS = (
    r"$|\W|\d+ [.)]|with|without|please|pls|thanks|now|too|also|again|already|anymore|any more"
    r"|everywhere|instead|out|from|in|and|or|but|then|so|as|because|cause|cuz|since|if|which"
    r"|thats?|it|its|they|i|we|nobody|nothing|plus|along|together|keeping|leaving|while keeping"
    r"|no (?:one|longer|callers|uses)|(?:not|never|isn't) (?:used|needed|called)"
)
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
    "|lines of|emit|mirror|mirroring|returning"
)
_USES = (
    "use|uses|using|via|like|as|than|instead of|reuse|reusing|similar to|based on|not|except"
    "|unlike|touch|leave|lines of|mirror|mirroring"
)
_ADJECTIVES = "base|parent|child|private|public|inner|outer|nested|same|other|old|new|little|small"
_PARTS_OF_CODE = (
    rf"{PARAMETER}|signature|defaults?|result|return value|body|docstring|loop|check|bug|typo"
    "|exception|error message"
)
_IS_TO_BE_USED = r"(?:should|must)(?: \w+)? be (?:called|used|invoked) (?:by|in|from|at|inside)"
_OPENING = r"(?:^|[.;!?:] )(?:please |pls |can you |could you )?"
_NEXT_IS_OBJECT = "the|a|an|all|it|them|its|each|every|any|items|values"


def ends_its_phrase(mention: Mention) -> bool:
    """In "remove shorten default width", the name only says whose width."""
    return mention.precedes(f"(?:(?:{_SAID_OF_A_WHOLE})(?: |$))*(?:{_PHRASE_ENDS})")


def is_subject(mention: Mention) -> bool:
    """Whether a word stands where only the name of the thing to edit would."""
    if mention.precedes(KINDS) and mention.follows("the|^"):
        return not re.fullmatch(_ADJECTIVES, mention.text)
    if mention.follows(f"(?:(?:{_OBJECT_OF})(?: the)?|the|^) ?(?:{KINDS})"):
        return True
    if re.search(rf"{_OPENING}$", f"{mention.before} ".lstrip()):
        return mention.precedes(_SUBJECT_OF)
    if re.search(rf"{_OPENING}(?:make|let|have|in|give|teach)$", mention.before):
        return not mention.precedes("sure")
    return False


def is_object(mention: Mention) -> bool:
    return mention.follows(f"^|(?:{_OBJECT_OF}){ARTICLES}")


def bears_the_wish(mention: Mention) -> bool:
    """Whether it is what should change, where another name may only set the scene."""
    is_told = mention.follows("make|fix|let|have|change|update|^in")
    return is_told or mention.precedes("should|shouldn't|must|needs to|has to|ought")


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
        r"^(?:when|if|on)? ?(?:i |you |we )?(?:call|calling|using)"
        r"|(?:nobody|one|nothing) (?:use|call)s"
        r"|(?:'d|d|would) like|(?:want|like|able) to (?:call|use)"
    ) or is_frame(mention):
        return False
    if mention.follows("be (?:called|used|invoked) by"):
        return False
    if mention.follows(SPARES) or mention.precedes(_IS_TO_BE_USED):
        return True
    if mention.follows("raise") and mention.precedes("to|from|by"):
        return False  # a value that is to go up
    return mention.precedes("=(?! [=>])") or mention.follows(
        f"(?:{_REFERS}){ARTICLES}(?: (?:{KINDS}))?"
    )


def is_used(mention: Mention) -> bool:
    """Whether it is referred to as a tool or an example, and so is surely not the place."""
    return mention.follows(f"(?:{_USES}){ARTICLES}(?: (?:{KINDS}))?")


def is_frame(mention: Mention) -> bool:
    """Whether a traceback names it as a function that was running."""
    return mention.follows(r'file "(?: , line \d+)? , in')


def is_certain(mention: Mention) -> bool:
    """Whether it can only be a name. In "the default table should", `table` may be prose."""
    if mention.text.isupper() and not mention.is_code and mention.follows("an?"):
        return False
    if mention.is_code or mention.quote or is_subject(mention) or not mention.text.islower():
        return True
    if mention.follows(f"(?:{_PARTS_OF_CODE}) (?:of|for|on|to)|in|inside|from"):
        return True
    return mention.precedes(f"{KINDS}|attribute") or not mention.follows(
        r"(?:the|an?|my|our|each)(?: \w+){1,2}"
    )


def stands_as_name(mention: Mention) -> bool:
    """Whether a word that is also a symbol's name is meant as that: `empty` often isn't."""
    if mention.is_code:
        return True
    if mention.reported or _is_command(mention):
        return False
    if mention.quote:
        return mention.follows(f"^|(?:in|inside|of|fix|remove|delete|rename|{KINDS})")
    if is_subject(mention) or (
        mention.precedes(f"{KINDS}|attribute") and not mention.follows("a|an")
    ):
        return True
    if mention.text.lower() in STOP_WORDS:
        return mention.follows("call|calls|'s|in|and") and not mention.precedes(_NEXT_IS_OBJECT)
    if mention.before and not mention.text.islower():
        return True
    if mention.before.isalpha() and mention.before not in STOP_WORDS:  # after an opening verb
        if not mention.after or mention.precedes("with|using|so|by|[,.:]"):
            return True
    if mention.follows("the|a|an|is|are|be") and not mention.follows("where is"):
        return False
    if mention.precedes(f"(?:and \\S+ )?(?:{_SUBJECT_OF})"):
        return True
    placed = mention.follows(f"^|{_OBJECT_OF}|{_REFERS}|when|calling|'s|,")
    may_be_verb = not mention.follows("give|make|of|in|inside|from|for|on")
    return placed and not (may_be_verb and mention.precedes(_NEXT_IS_OBJECT))


def _is_command(mention: Mention) -> bool:
    """In "delete old_rows", the first word is a verb, even where a function has that name."""
    opens = re.search(
        rf"(?:{_OPENING}|(?:want|like|need|able) to )$", f"{mention.before} ".lstrip()
    )
    verbs = "add|remove|delete|drop|rename|move|update|change|set|make|fix|write|document|replace"
    if not opens or not re.fullmatch(verbs, mention.text.lower()):
        return False
    return not mention.precedes(f"{_SUBJECT_OF}|and|or|,")


def is_vocabulary(mention: Mention) -> bool:
    """Words of the language itself, and of talk about code."""
    text = mention.text
    if keyword.iskeyword(text) or re.fullmatch(rf"{KINDS}|\w+(?:Error|Exception|Warning)", text):
        return True
    if len(mention.parts) > 1 and mention.parts[0] in sys.stdlib_module_names:
        return not is_subject(mention)
    return hasattr(builtins, text) and not text.startswith("__")


def joined(request: Request, first: Mention, second: Mention) -> bool:
    """Whether two names are neighbours in a list."""
    between = request.text[first.end : second.start]
    joiner = r"(?:,|,?\s*(?:and|&|\+|n?or|as well as)\s*(?:(?:in|to|for|on|of|from|also) )?)"
    joiner = rf"/|\s*{joiner}\s*|(?: (?:{KINDS})\s*{joiner}\s*the |\s*{joiner}\s*the (?:{KINDS}) )"
    if between.strip() == "," and re.match(
        "(?:when|if|after|like|unlike|as with)(?: [^,]*)?$", first.before
    ):
        return False  # the comma ends a clause
    return first.end <= second.start and bool(re.fullmatch(joiner, between))
