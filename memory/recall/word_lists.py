"""Closed classes of English and Portuguese words, without accents."""


def _read(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A function word of one language stays out of this list if it is a content word of the other, such as "era" or "ate".
STOP_WORDS = _read("""
    a about above after again all also am an and any are aren't as at be because been before being below between both
    but by can can't could couldn't did didn't do does doesn't doing don't down during each few for from further had
    hadn't has hasn't have haven't having he her here hers herself him himself his how i if in into is isn't it its
    itself just me might more most must my myself no nor not of off on once only or other our ours ourselves out over
    same shall she should shouldn't so some such than that the their theirs them themselves then there these they this
    those through to too under until up us very was wasn't we were weren't what when where which while who whom whose
    why will with won't would wouldn't you your yours yourself yourselves anymore cannot never
    im ive dont didnt doesnt cant isnt whats thats youre ur btw lol

    ao aos aquela aquele aquilo com como da das de dela delas dele deles depois dos e ela elas ele eles em entre essa
    essas esse esses esta estao estas estava este estes estou eu foi foram fui isso isto ja lhe mais mas meu meus mim
    minha minhas muito na nao nas nem nos nossa nossas nosso nossos num numa o onde os ou para pela pelas pelo pelos
    por porque pra qual quais quando quanto quanta quantos quantas que quem se sem ser seu seus sobre sou sua suas ta
    tambem te tem tenho ter teu tinha tua um uma umas uns voce voces jamais nunca
    q vc vcs qdo qto pq tb tbm msm eh
""")

# Stemmers work on endings, so they miss these. A question asks "did you buy", and the answer says "bought".
IRREGULAR_FORMS = {
    form: forms.split("/")[0]
    for forms in _read("""
        become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
        child/children choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten
        fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten
        get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hear/heard hide/hid/hidden hold/held keep/kept
        know/knew/known lead/led learn/learnt lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice
        pay/paid ride/rode/ridden run/ran say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot
        sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen swim/swam/swum
        take/took/taken teach/taught tell/told think/thought throw/threw/thrown tooth/teeth understand/understood
        wake/woke/woken wear/wore/worn wife/wives win/won woman/women write/wrote/written
    """)
    for form in forms.split("/")[1:]
}

FIRST_PERSON = _read("i my mine we our eu meu meus minha minhas nosso nossa nossos nossas estou sou tenho fui")
NUMBER_WORDS = _read("""
    two three four five six seven eight nine ten twice dozen hundred thousand
    dois duas tres quatro cinco seis sete oito nove dez duzia cem mil
""")
TIME_WORDS = _read("""
    ago recently lately since last week weeks weekend month months year years
    atras recentemente ultimamente desde semana semanas mes meses ano anos
""")
