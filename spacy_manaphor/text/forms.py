"""The closed classes of English words that the package relies on."""

from types import MappingProxyType


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ONES = _set("one ones")
THEY = _set("they them their theirs themselves")
WE = _set("we us our ours ourselves")
PLURALS = THEY | WE
PAIR_WORDS = _set("two three pair couple")
#: The plural anaphors that say how many they stand for.
COUNTS = MappingProxyType({"both": 2, "two": 2, "pair": 2, "couple": 2, "three": 3})
CASES = MappingProxyType(
    {
        **dict.fromkeys(("they", "we"), "subject"),
        **dict.fromkeys(("them", "us"), "object"),
        **dict.fromkeys(("their", "theirs", "our", "ours"), "possessive"),
    }
)

SPEAKER = _set("i me my mine myself")
HEARER = _set("you your yours yourself yourselves thou thee thy thine ye")
#: The words of each form of plural anaphor. Any other is a noun.
PLURAL_FORMS = MappingProxyType(
    {
        "they": THEY | _set("em"),
        "we": WE | _set("let lets s"),
        "you": HEARER | _set("y ya yall"),
        "both": _set("both all each either neither other another two three four five"),
    }
)
HE = _set("he him his himself")
SHE = _set("she her hers herself")
IT = _set("it its itself")
PRONOUNS = SPEAKER | HEARER | HE | SHE | IT
INDEFINITES = _set(
    "someone somebody anyone anybody everyone everybody nobody whoever "
    "something anything everything"
)

DETERMINERS = _set(
    "a an the this that these those each every some any no all both either neither "
    "another which what whose"
)
POSSESSIVES = _set("my your his her its our their thy")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = _set(_NUMBERS)
NUMBER_VALUES = MappingProxyType({w: n for n, w in enumerate(_NUMBERS.split(), 1)})
TENS = _set("twenty thirty forty fifty sixty seventy eighty ninety")
SCALES = _set("hundred thousand million billion trillion")
FRACTIONS = _set("half third quarter fourth fifth sixth seventh eighth ninth tenth")
EXCLUDERS = _set("except but without apart besides save unlike bar excluding not")

MALE_TITLES = _set("mr sir lord master uncle father king prince brother monsieur herr")
FEMALE_TITLES = _set(
    "mrs miss ms lady dame madam madame aunt auntie mother queen princess sister "
    "mademoiselle frau"
)
SHORT_TITLES = _set("mr mrs ms dr prof")
ABBREVIATIONS = SHORT_TITLES | _set(
    "st mt rev capt col gen jr sr inc ltd co corp bros vs"
)
#: After any other title, a full stop ends the sentence.
DOTTED_TITLES = SHORT_TITLES | _set("capt col gen lieut m mlle mme mx rep rev sen st")
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _set(
        "dr doctor prof professor captain capt colonel col general major sergeant "
        "lieutenant judge president senator rev reverend mx st"
    )
)
MALE_NOUNS = MALE_TITLES | _set(
    "man boy gentleman husband son nephew dad papa grandfather grandpa grandson lad "
    "fellow guy boyfriend duke widower groom"
)
FEMALE_NOUNS = FEMALE_TITLES | _set(
    "woman girl wife daughter niece mum mom mamma mama grandmother grandma maid "
    "granddaughter girlfriend duchess widow bride mistress ladyship"
)
SPEECH_VERBS = _set(
    "say ask reply answer cry add continue exclaim whisper shout murmur observe "
    "return remark repeat mutter call think tell begin declare rejoin demand"
)
#: These have a capital, and stand where a name would or just before one.
EXCLAMATIONS = _set(
    "oh ah eh aye nay hello hi hey hiya hullo hallo halloa thanks welcome sorry ok "
    "okay yeah bye goodbye tut pshaw bah hush alas aha humph hmm ugh wow oops"
)
