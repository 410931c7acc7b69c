# How a query asks about each relation, in English and Portuguese, in lower case and without accents.
# A final * stands for any ending. A tenant's own types are asked about by the words of their names.

relations:
  WORKS_ON: >-
    work* on, project*, building, developing, busy with, contribut*, trabalh* no, trabalh* em, que * trabalh*, projet*,
    desenvolv*, construindo
  USES: >-
    use, uses, used, using, stack, tool*, tech*, language*, framework*, database*, written in, built with, built on,
    run* on, editor, uso, usa, usam, usamos, usar, usando, usava, utiliz*, ferramenta*, tecnologia*, linguage*,
    escrit* em, feit* em, roda em
  PREFERS: >-
    prefer*, like, likes, liked, love*, enjoy*, favourite*, favorite*, taste*, interest*, hobb*, into, recommend*,
    suggest*, prefir*, gost*, ador*, amo, curt*, favorit*, interess*, recomend*, sugir*, suger*, sugest*
  DISLIKES: >-
    dislike*, hate*, stand, avoid*, not like, n't like, dont like, preferences, taste*, recommend*, suggest*, odei*,
    detest*, evit*, nao gost*, nao suport*, preferencias, recomend*, sugir*, suger*, sugest*
  WORKS_AT: >-
    work* at, work* for, where * work*, employ*, compan*, job, workplace, organisation, organization, firm, who works,
    onde * trabalh*, onde trabalh*, trabalh* na, trabalh* para, empresa*, empreg*, firma
  LIVES_IN: >-
    live, lives, lived, living, based, city, town, home, hometown, located, location, reside*, move*, near me, nearby,
    weather, time zone, timezone, moro, mora, moram, morar, morando, morava, vivo, vive, resid*, cidade, mud*,
    perto de mim, previsao do tempo, fuso
  HAS_ROLE: >-
    role*, job, title, position, occupation, profession*, career, for a living, what do i do, who is, cargo*, funcao,
    profiss*, ocupacao, o que * faco, quem e
  MEMBER_OF: team*, squad*, group*, member*, belong*, department*, equipe*, equipa*, membro*, grupo*, parte d*, meu time, qual time, que time, do time, no time
  OWNS: >-
    own, owns, owned, owner*, responsible, maintain*, in charge, look* after, who runs, who handles, dono*, dona*,
    responsave*, cuida*, mantem, pertenc*
  REPORTS_TO: report*, manager*, manage*, boss*, supervis*, chefe*, gestor*, gerente*, respond* a, respond* para, lider*
  DEPENDS_ON: depend*, rely, relies, need*, require*, upstream, downstream, break*, affect*, precisa*, afeta*, quebra*
  RELATED_TO: >-
    wife, husband, spouse, partner, girlfriend, boyfriend, fiance*, married, family, relative, relatives, kid, kids,
    child*, son, sons, daughter*, baby, sister*, brother*, sibling*, mother, mum, mom, father, dad, parent, parents,
    grandm*, grandp*, grandf*, grands*, grandd*, grandc*, aunt*, uncle*, cousin*, niece*, nephew*, friend, friends,
    roommate*, flatmate*, esposa, esposo, marido, minha mulher, namorad*, noiv*, parceir*, casad*, familia*, parente*,
    filho*, filha*, bebe, irma, irmas, irmao*, mae, pai, meus pais, avo, avos, neto*, neta*, tio, tios, tia, tias,
    primo, primos, prima, primas, sobrinh*, sogr*, amigo*, amiga*
  HAS_PET: >-
    pet, pets, animal*, dog, dogs, pupp*, cat, cats, kitten*, rabbit*, hamster*, parrot*, horse, horses, breed, vet,
    animais, bicho*, cachorr*, cao, caes, cadela*, gato*, gata*, gatinh*, coelh*, papagaio*, cavalo*, raca, veterinari*
  ALLERGIC_TO: >-
    allerg*, intoleran*, eat, cook, bake, dietary, recipe*, restaurant*, alerg*, comer, cozinhar, restric*, receita*
  HAS_CONDITION: >-
    health*, condition, conditions, illness*, disease*, diagnos*, medical, suffer*, injur*, pregnan*, saude, doenca*,
    condicao, condicoes, sofr*, lesao, lesoes, gravida
  FOLLOWS_DIET: >-
    diet*, vegan*, vegetarian*, pescatarian*, pescetarian*, eat, cook, meat, recipe*, restaurant*, comer, cozinhar,
    carne, restric*, receita*
  HAS_ATTRIBUTE: >-
    how old, age, aged, tall, height, hair, eyes, look like, personality, married, single, describe, idade,
    quantos anos, altura, cabelo*, olhos, personalidade, casad*, solteir*, descrev*
  COMES_FROM: >-
    where * from, come from, comes from, born, grow up, grew up, hometown, nationality, originally, de onde, nasc*,
    cresci, cresceu, nacionalidade, cidade natal
  SPEAKS: speak*, language*, fluent*, falo, fala, falam, idioma*, lingua, linguas, fluente
  DOES: >-
    hobb*, play, plays, sport*, instrument*, for fun, free time, spare time, exercis*, habit*, activit*, practi*,
    passatempo*, toco, toca, jogo, joga, esporte*, desporto*, tempo livre, tempos livres, exercicio*, atividade*,
    pratic*
  HAS: >-
    own, owns, what * do i have, which * do i have, what * have i got, buy, bought, drive, drives, car, cars, bike*,
    phone, laptop, collect*, possess*, medic*, que * tenho, qual * tenho, compr*, dirijo, conduzo, carro*, bicicleta*,
    celular, telemovel, colecion*, possu*, remedio*
  WORKS_IN: >-
    work* in, industry, field, sector, job, for a living, what do i do, where * work*, area, ramo, setor, trabalh* com,
    onde * trabalh*, onde trabalh*
  STUDIED: study, studi*, degree*, major*, learning, education, estud*, formacao, formad*, curso, aprend*
  STUDIED_AT: >-
    study, studi*, school*, college*, universit*, graduat*, education, estud*, formei, formou, escola*, faculdade*,
    universidade*
  VISITED: visit*, been to, travel*, trip, trips, holiday*, vacation*, viaj*, viage*, ferias, estive
  ATTENDED: >-
    attend*, event, events, concert*, festival*, workshop*, conference*, take part, took part, particip*, evento*,
    festivais, conferencia*

# The query is about the person who asks, or whom the agent is serving.
about_me: >-
  i, i'm, im, i've, me, my, mine, myself, we, our, us, user*, customer, eu, meu, meus, minha*, mim, nosso*, nossa*,
  estou, sou, moro, trabalho, uso, gosto, prefiro, odeio, usuari*, cliente

# It asks for all that is known about them.
about_all: >-
  about me, who am i, my name, my profile, about myself, about the user, about this user, sobre mim, de mim, quem sou,
  meu nome, meu perfil, me chamo, sobre o usuario

# It asks about the past, so what is no longer true is of interest.
about_past: >-
  did, was, were, had, used to, before, previous*, former*, earlier, past, history, ever, old, last, ago, when, since,
  antes, anterior*, antig*, era, tinha, morava, trabalhava, usava, gostava, morei, trabalhei, ja, quando, passado, historico
