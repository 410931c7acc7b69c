"""Two kinds of query that no search can serve: small talk, and asking what the last conversation was about."""

import re

from memory.recall.analysis import split_words
from memory.recall.word_lists import STOP_WORDS

# Longer than this, a text is neither.
MOST_CHARS = 160


def _compile(phrases: str) -> re.Pattern[str]:
    """Each is a pattern for folded words, in English or Portuguese. The longer ones are tried first."""
    options = sorted(" ".join(phrases.split()).split(", "), key=len, reverse=True)
    # People draw out a last letter: "thanksss".
    return re.compile(rf"\b(?:{'|'.join(options)})(?<=(\w))\1*\b")


_SMALL_TALK = _compile(r"""
    hi, hello, hey, hiya, yo, good (?:morning|afternoon|evening|night), morning, bye, goodbye,
    see (?:you|ya)(?: later)?, talk (?:soon|later), take care, have a (?:good|nice|great) (?:day|one|night),
    how are you(?: doing| today)?, how is it going, how it going, what up,
    thanks?(?: you)?(?: (?:so|very) much| a lot| a million)?, many thanks, thx, ty, cheers,
    (?:much |really )?appreciated?, (?:for )?(?:the|your) help, ok, okay, k, alright, all right, right, yes, yeah,
    yep, yup, nope, no(?: problem| worries)?, sure, please, sorry, got it, i see, understood, noted, will do,
    never mind, makes sense, sounds (?:good|great), (?:that|this) (?:helps|helped|works|worked), helpful, good, great,
    cool, nice, fine, perfect, awesome, lovely, brilliant, wow, oh, ah, hm, lol, (?:ha)+h?, (?:he){2,}, oi, ola,
    opa, e ai, bom dia, boa (?:tarde|noite), tudo (?:bem|bom|certo), como (?:vai|estas?), tchau, adeus,
    ate (?:logo|mais|amanha|breve|ja), obrigad(?:[oa]|inh[oa]|ao), brigad[oa], obg, valeu, vlw, (?:pela|a) ajuda,
    de nada, por favor, desculp[ae], sim, nao, claro, certo, ta(?: bom| bem)?, esta bem, beleza, blz, entendi,
    entendido, percebi, combinado, fechado, pode ser, isso mesmo, otimo, perfeito, maravilha, que (?:bom|legal|otimo),
    boa, fixe, (?:rs)+, the best, a star, a lifesaver, amazing, wonderful, excellent, really, everyone,
    (?:happy|merry|feliz) \w+(?: year| novo)?,
    (?:all |it )?for (?:now|today), everything, (?:por|so) (?:isso|hoje|enquanto), era so isso, demais, ajudou, mesmo
""")
# These go with a greeting, but are none alone.
_POLITE = _compile(r"""
    hope, wish, had, having, going, well, day, evening, night, week, weekend, holidays?, year, bot, mate, man, guys,
    folks, friend, dear, aw, ooh, yay, pls, plz, lots?, much, anyway,
    bom, bem, dia, noite, semana, fim, ano, festas, ferias, espero, esteja, tudo, gente, pessoal, amig[oa], viu, ne, ai,
    entao, pfv, pf, mto
""")
_LAST_TIME = _compile(r"""
    (?:last|previous) (?:time|session|conversation|chat), (?:left|leave) off, where were we,
    we (?:\w+ )?(?:talk|discuss|chat|speak|spoke)\w*, ultima (?:vez|conversa|sessao),
    (?:conversa|sessao) (?:anterior|passada), vez passada, outra vez, onde (?:a gente )?(?:paramos|parou|ficamos),
    (?:fal|convers|discut)[aei]mos, (?:fal|convers)avamos, a gente (?:\w+ )?(?:fal|convers|discut)\w+
""")
_TALK = _compile(r"""
    (?:talk|discuss|chat|speak|cover|ask|work|recap|summar|remind|rememb|happen|decid|mention|continu)\w*, say, said,
    tell, told, spoke, go over, went over, pick up, give, let, last, earlier, topics?, things, quick,
    (?:fal|convers|discut|lembr|relembr|resum|pergunt|trat|decid|combin)\w*, disse, diz, assuntos?, gente, mesmo,
    pode, vamos, fic(?:ou|amos)
""")
_PLEASE = {"pls", "plz", "pfv", "pf", "bot"}
# The name in "Thanks, Nina!".
_ADDRESSED = re.compile(r"(?i:\b(hi|hello|hey|thanks|thank you|oi|olá|obrigad[oa]|valeu)),? [A-Z][a-z]+(?=[,.!]|$)")
_ASKING = {"what", "who", "where", "when", "which", "why", "how", "que", "quem", "onde", "quando", "qual", "como"}


def is_small_talk(query: str) -> bool:
    """It has nothing but greetings, thanks and assent, or no words at all."""
    if not query or len(query) > MOST_CHARS:
        return False
    words = " ".join(split_words(_ADDRESSED.sub(r"\1", query)))
    rest, greetings = _SMALL_TALK.subn("", words)
    return not words or (greetings > 0 and set(_POLITE.sub("", rest).split()) <= STOP_WORDS - _ASKING)


def asks_for_recap(query: str) -> bool:
    """With a topic or a date in it, such as "what did we say about the boiler last time?", it is a search."""
    if len(query) > MOST_CHARS:
        return False
    rest, cues = _LAST_TIME.subn("", " ".join(split_words(query)))
    return cues > 0 and set(_SMALL_TALK.sub("", _TALK.sub("", rest)).split()) <= STOP_WORDS | _PLEASE
