"""How an identifier is asked for and given, in English and then Portuguese. Lower case, without accents."""

from .cue_words import split_words
from .recognizers.labels import compile_label

# Make a request of a sentence that has no question mark.
REQUEST = compile_label(
    r"please|kindly|enter|provide|confirm|verify|share|send|give|tell|type|paste|reply|need|require"
    r"|let me (?:know|have)|(?:can|could|may) i (?:have|get)"
    r"|what(?:'s| is| are)|por favor|qual|quais|inform[ae]r?|digit[ae]r?|confirm[ae]r?|envi[ae]r?|mand[ae]r?"
    r"|pass[ae]r?|diga|diz|dizer|fala|indique|insira|forneca|precis(?:o|amos|ar)|necessito|falta"
)
NOT_A_REQUEST = compile_label(
    r"(?:never|not|n't|nunca|nao|jamais)(?: [a-z]{1,12})? (?:need|share|send|give|ask|precis[a-z]+|envie|compartilhe)"
)
# The talk is of the thing, and not of its number: "How much is on the card?"
ABOUT = compile_label(r"how (?:much|many|long|often)|quant[oa]s?")

# A question may use words that would say too little beside a value. Each comes after the label that it stands for.
SYNONYMS = (
    ("date of birth", r"date of birth|birth date|dob|d\.o\.b|(?:were|was) (?:you|he|she) born|nascimento|nasceu"),
    ("birthday", r"birthday|aniversario"),
    (
        "door code",
        r"(?:\d|four|six|eight) digit code|code (?:that )?(?:we|i|you) (?:just )?(?:sent|received|got)",
    ),
    ("door code", r"codigo (?:que|de \d digitos|enviado|recebido)"),
    ("api key", r"(?:api|access|secret|license|licence) key|token|chave d[ae] (?:api|acesso)"),
    ("phone", r"(?:best|good|your) number|number (?:to|can|should|where|we can|i can)|contac?to"),
    ("chave pix", r"chave pix|pix key|pix"),
    ("account number", r"conta|routing|bank details|dados bancarios"),
    ("agencia e conta", r"agencia"),
    (
        "license plate",
        r"(?:your|the) plate|placa|matricula d[oa] (?:seu |sua )?(?:carro|veiculo|viatura)|registration number",
    ),
    ("id card", r"id number|your id|(?:seu|teu|do) documento|(?:seu|teu) titulo"),
    ("email", r"email address|endereco de email"),
    ("ip", r"ip address|endereco ip"),
    ("address", r"address|endereco|morada|where do you live|onde (?:voce )?moras?"),
    ("address", r"where should (?:we|i) (?:ship|deliver|send)"),
)

# May stand before the value: "sure, I think it's X".
LEAD_INS = split_words(
    "sure yes yeah yep yup ok okay oh ah um uh hmm well so right alright fine course of certainly absolutely sorry",
    "oops hi hello thanks thank you no problem here there go it its it's is was that that's thats this mine my the",
    "number i think believe guess should would will be must actually meant mean use try please can just now new one on",
    "claro sim pois certo ta bom beleza blz opa oi ola entao bem desculpa desculpe obrigado obrigada aqui esta segue",
    "e eh era seria o a meu minha numero esse essa este acho que deve ser pode anota ai la vai com certeza dia na em",
    "verdade usa use",
)

# What people say in place of a password. Remarks on one, such as "forgotten", are in `cue_words`.
REPLIES = split_words(
    "nope nah never later skip cancel stop wait pass next back help done quit exit continue agent human support what",
    "why huh dunno unsure forgot nevermind whatever seriously really sorry hello thanks okay sure yeah fine cool great",
    "perfect goodbye menu start restart retry moment hold idk haha hmmm refuse decline busy",
    "nunca jamais depois pular cancelar cancela parar sair espera espere calma ajuda atendente humano voltar pronto",
    "esqueci perdi porque prefiro valeu tchau certo claro beleza obrigado obrigada continuar momento perai nada",
)
