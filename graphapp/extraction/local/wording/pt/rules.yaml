# How Portuguese states each relation. `templates.py` explains the notation.
# The template that covers most words wins; among equals, the first.

statements:
  # Names
  - say: ["sou {name!}", "chamo|chamo-me|chama|chama-se {name}"]
    means: [subject NAMED name]
    denied: []
  - say: ["nome eh|e|: {name}"]
    subject: owner
    means: [subject NAMED name]
  - say:
      - "aqui eh|e|quem+fala+eh {name!}"
      - "pode|podem me chamar de {name}"
      - "me chama|chame|chamam de {name!}"
      - "chamo-me {name}"
    subject: none
    means: [subject NAMED name]

  # Teams
  - say: ["eh do|da {owner:team!}"]
    subject: known_thing
    means: [owner OWNS subject]
  - say:
      - "faço|faz|fazem|fazemos $adverbs? parte do|da {team!}"
      - "sou|eh|são|estou|está|estão|participo|participa $adverbs? do|da|no|na|membro+do|membro+da {team!}"
      - "trabalho|trabalha|trabalham|trabalhando|atuo|atua|entrei|entrou $adverbs? no|na {team!}"
      - "entrei|entrou para {team!}"
      - "lidero|lidera|gerencio|gerencia {team!}"
      - "integro|integra|coordeno|coordena {team!}"
      - "pertenço ao|a {team!}"
    means: [subject MEMBER_OF team]
  - say: ["saí|saiu do|da {team!}"]
    means: [not subject MEMBER_OF team]
  - say: ["mudei|mudou|passei|passou|saí|fui do|da {old:team!} para o|a? de? {team}"]
    means: [not subject MEMBER_OF old, subject MEMBER_OF team]
  - say: ["time|equipe|squad eh o|a? de? {team} ."]
    subject: owner
    means: [subject MEMBER_OF team]
  - say: ["eh|são|tem|inclui|: formado+por|formada+por|composto+por|composta+por? {people!}"]
    subject: team
    means: [people MEMBER_OF subject]
  - say: [",? do|da {team!}"]
    subject: named
    aside: yes
    means: [subject MEMBER_OF team]
  - say: ["mudei|mudou|passei|passou|fui para {team!}", "fui|foi transferido|transferida para {team!}"]
    means: [not subject MEMBER_OF *, subject MEMBER_OF team]
  - say: ["sou|eh o|a? líder do|da {team!}"]
    means: [subject MEMBER_OF team]

  # Projects. "Trabalho no X" is an employer unless something says that X is a project.
  - say:
      - "trabalho|trabalha|trabalham|trabalhamos|atuo|atua|atuando $adverbs? no|na|em|num|numa {project:introduced}"
      - "estou|está|entrei|entrou $adverbs? no {project:introduced!}"
    subject: group
    means: [subject WORKS_ON project]
  - say:
      - "trabalhando|a+trabalhar|mexendo $adverbs? no {project}"
      - "trabalhando|a+trabalhar $adverbs? na|em|num|numa {project:introduced}"
      - "desenvolvendo|construindo|tocando|desenvolvo|desenvolve|mantenho|mantém|lidero|lidera {project!}"
      - "contribuo|contribui|participo|participa no|do|para|com {project:introduced}"
      - "trabalho|trabalha|trabalhando|mexo $adverbs? {project:that_project}"
      - "alocado|alocada|focado|focada no|na {project!}"
      - "faço|faz parte do {project:introduced!}"
      - "trabalho|trabalha|trabalhando $adverbs? nos projetos {project}"
    subject: group
    means: [subject WORKS_ON project]
  - say: ["trabalho|trabalha|trabalhando no|na {project} ,? usando|utilizando {tech}"]
    subject: group
    means: [subject WORKS_ON project, project USES tech, subject USES tech]
  - say: ["projeto atual? eh|se+chama {project!}", "projetos atuais? são|: {project}"]
    subject: owner
    means: [subject WORKS_ON project]
  - say:
      - "saí|saiu do {project:introduced}"
      - "parei|parou de trabalhar no {project}"
      - "trabalhava no {project:introduced}"
    means: [not subject WORKS_ON project]
  - say:
      - "sou|eh|e|são|somos $adverbs? o|a|os? dono|dona|donos|owner do|da|de {project}"
      - "sou|eh|e|são|somos $adverbs? o|a|os? responsável|responsáveis pelo|pela|por {project}"
      - "cuido|cuida|cuidam do|da {project!}"
      - "herdei|herdou {project!}"
      - "gerencio|gerencia|administro|administra {project:introduced}"
      - "toma|tomo conta do|da {project!}"
      - "responde|respondo pelo|pela {project!}"
      - "ficou|fiquei responsável pelo|pela {project}"
    subject: group
    means: [subject OWNS project]
  - say:
      - "pertence ao|a {owner:team!}"
      - "pertence ao|a {owner:person!}"
      - "eh do|da {owner:team!}"
      - "mantido|mantida pelo|pela {owner:team!}"
      - "eh de? responsabilidade do|da {owner:team!}"
      - "eh de? responsabilidade do|da {owner:person!}"
      - "mantido|mantida pelo|pela|por {owner:person!}"
      - "eh do|da {owner:known_people}"
    subject: thing
    means: [owner OWNS subject]
  - say:
      - "o|a? dono|dona|responsável do|da|pelo|pela {project} eh {owner:team!}"
      - "o|a? dono|dona|responsável do|da|pelo|pela {project} eh {owner:person}"
      - "quem cuida+do|cuida+da|mantém|gerencia|responde+pelo|responde+pela {project} eh|e|são {owner:team!}"
      - "quem cuida+do|cuida+da|mantém|gerencia|responde+pelo|responde+pela {project} eh|e|são {owner:people}"
      - "quem eh o|a? dono|dona|responsável do|da|pelo|pela {project} eh {owner:team!}"
      - "quem eh o|a? dono|dona|responsável do|da|pelo|pela {project} eh {owner:person}"
      - "o|a? dono|dona|responsável do|da|pelo|pela {project} : {owner:person}"
    subject: none
    means: [owner OWNS project]
  - say:
      - "depende|dependem $adverbs? de|do|da|dos|das {dependency}"
      - "precisa do|da {dependency!}"
      - "consome|chama {dependency!}"
      - "não roda|funciona|sobe sem {dependency}"
    subject: thing
    means: [subject DEPENDS_ON dependency]
  - say:
      - "quem cuida+do|cuida+da|mantém {project} sou eu"
      - "o|a? dono|dona|responsável do|da|pelo|pela {project} sou eu"
    subject: none
    means: [speaker OWNS project]
  - say: ["eh o? meu projeto"]
    subject: project
    means: [speaker WORKS_ON subject]
  - say: ["as? dependências do|da {project} são|: {dependency}"]
    subject: none
    means: [project DEPENDS_ON dependency]
  - say: ["passei|passou {project!} para {owner:person!}"]
    means: [not subject OWNS project, owner OWNS project]
  - say: [",|( o|a? dono|dona|responsável do|da|pelo|pela {project}"]
    subject: named
    aside: yes
    means: [subject OWNS project]
  - say: ["trabalho|trabalha|trabalhando com {people!} no {project!}"]
    means: [subject WORKS_ON project, people WORKS_ON project]
  - say: ["assumi|assumiu|assumiram {project!}"]
    subject: group
    means: [not ~ OWNS project, subject OWNS project]

  # Technologies
  - say:
      - "uso|usa|usam|usamos|usando|usado|usar|a+usar|utilizo|utiliza|utilizam|utilizamos|utilizando $adverbs? {tech}"
      - "comecei|começou|passei|passou|passamos a usar {tech}"
      - "adotei|adotou|adotamos {tech!}"
      - "voltei|voltou|voltamos para|a+usar {tech!}"
      - "faço|faz|fazemos * no|na|em|com {tech!}"
      - "rodo|rodamos tudo? em|no|na {tech!}"
    subject: any
    means: [subject USES tech]
  - say:
      - "programo|programa|programando|desenvolvo|desenvolve|desenvolvemos|codo $adverbs? em|com {tech!}"
      - "trabalho|trabalha|trabalham|trabalhamos|trabalhando|mexo|mexe $adverbs? com {tech!}"
    subject: group
    means: [subject USES tech]
  - say:
      - "e|todo|toda? escrito|escrita|feito|feita|desenvolvido|desenvolvida|construído|construída|reescrito em|com|no {tech}"
      - "roda|rodam|rodando|hospedado|hospedada $adverbs? em|no|na|com|sobre {tech}"
      - "eh $adverbs|todo|toda? em {tech!}"
      - "eh um|uma $project_words feito|feita|escrito|escrita? em {tech!}"
    subject: thing
    means: [subject USES tech]
  - say: ["stack eh|e|: {tech}"]
    subject: owner
    means: [subject USES tech]
  - say:
      - "a? stack do|da {project} eh|: {tech}"
      - "as? tecnologias do|da {project} são|: {tech}"
      - "no {project!} ,? a_gente|nohs? usa|usamos {tech}"
      - "o backend|frontend|front|back|banco do|da {project} eh|usa feito|escrito? em|o? {tech!}"
    subject: none
    means: [project USES tech]
  - say: ["uso|usamos|usando|utilizo|utilizamos {tech} no {project!}"]
    subject: group
    means: [subject USES tech, project USES tech]
  - say:
      - "usava|usávamos|utilizava {tech}"
      - "parei|parou|paramos|deixei|deixou|deixamos de usar {tech}"
      - "larguei|largou|abandonei|abandonamos {tech!}"
    subject: any
    means: [not subject USES tech]
  - say:
      - "migrei|migrou|migramos|mudei|mudou|mudamos|passei|passamos|troquei de|do|da {old:tech!} para {tech}"
      - "troquei|trocou|trocamos|substituímos {old:tech!} por|pelo|pela {tech}"
      - "saí|saímos|larguei|largamos do|da? {old:tech!} e? fui|fomos? para|pelo|pela {tech}"
    subject: any
    means: [not subject USES old, subject USES tech]
  - say:
      - "migrei|migrou|migramos|mudamos|passamos|terminamos+de+migrar {project} de|do|da {old:tech} para {tech}"
      - "troquei|trocou|trocamos|substituímos {old:tech} por|pelo|pela {tech} no|na {project}"
    subject: group
    means: [not project USES old, project USES tech]
  - say: ["migrei|migramos|reescrevemos {project} para|em {tech!}"]
    subject: group
    means: [not project USES ~, project USES tech]
  - say: ["migrei|migrou|migramos|mudei|mudou|mudamos para {tech!}", "troquei|trocou|trocamos por|pelo|pela {tech!}"]
    subject: any
    means: [not subject USES ~, subject USES tech]
  - say: ["fiz|fizemos|construímos|desenvolvi|desenvolvemos {project!} em|com {tech!}"]
    subject: group
    means: [project USES tech]
  - say: ["sou|eh usuário|usuária de|do|da {tech!}"]
    means: [subject USES tech]

  # Preferences
  - say:
      - "prefiro|prefere|preferem $adverbs? usar|por|contato+por|falar+por|ser+contatado+por|ser+contatada+por? {choice}"
      - "prefiro|prefere receber {choice}"
      - "tenho|tem preferência por {choice}"
    means: [subject PREFERS choice]
  - say:
      - "gosto|gosta|gostam|gostamos $adverbs|nada? $adverbs? de usar? {liking}"
      - "gosto|gosta|gostam|gostamos $adverbs|nada? $adverbs? do|da|dos|das {liking!}"
      - "curto|curte|curtem $adverbs? {liking}"
      - "sou|eh $adverbs? um|uma? grande? fã de|do|da {liking}"
    means: [subject PREFERS liking]
    denied: [subject DISLIKES liking]
  - say:
      - "adoro|adora|adoram|amo|ama|amam $adverbs? usar? {liking}"
      - "sou|eh apaixonado|apaixonada|louco|louca|viciado|viciada por|em {liking}"
      - "sempre gostei|gostou de {liking}"
      - "tenho|tem paixão por {liking}"
    means: [subject PREFERS liking]
  - say:
      - "o|a? meu|minha|meus|minhas * favorito|favoritos eh|e|são {choice}"
      - "o|a|os|as? meu|minha|meus|minhas hobby|hobbies|passatempo|paixão eh|são {choice:liking}"
      - "o|a? meu|minha preferência eh por? {choice}"
    subject: none
    means: [subject PREFERS choice]
  - say:
      - "odeio|odeia|odeiam|detesto|detesta|detestam $adverbs? usar? {liking}"
      - "tenho|tem horror|pavor|ranço a|de {liking}"
    means: [subject DISLIKES liking]
  - say: ["suporto|suporta|aguento|aguenta $adverbs? {liking}"]
    means: []
    denied: [subject DISLIKES liking]
  - say: ["gostava de {liking}", "enjoei|enjoou|deixei+de+gostar de|do|da {liking}", "adorava|amava|curtia {liking}"]
    means: [not subject PREFERS liking]
  - say: ["eh|são o|a|os|as? meu|minha|meus|minhas * favorito|favoritos", "eh a? minha paixão"]
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["o|a * favorito do|da {person} eh {choice}"]
    subject: none
    means: [person PREFERS choice]
  - say: ["nunca gostei de {liking}"]
    subject: none
    means: [subject DISLIKES liking]
  - say: ["eu odeio|detesto|não+suporto ."]
    subject: liking
    means: [speaker DISLIKES subject]
  - say: ["eu adoro|amo ."]
    subject: liking
    means: [speaker PREFERS subject]

  # Work
  - say:
      - "trabalho|trabalha|trabalham|trabalhamos|trabalhando|a+trabalhar|atuo|atua $adverbs? na|no|para|numa|em+uma {org}"
      - "comecei|começou a+trabalhar? na|no {org!}"
      - "entrei|entrou na|no|para {org!}"
      - "sou|eh funcionário|funcionária da|do {org}"
      - "fui|foi contratado|contratada pela|pelo {org}"
      - "trabalho|trabalha|trabalhando {org:that_org}"
      - "estou|está na|no {org!} há|faz|desde"
      - "estagio|estagia|estagiando|dou+aula|dá+aula na|no {org!}"
      - "consegui|arrumei|conseguiu um? emprego|vaga na|no {org}"
      - "trabalho|trabalha|atuo|atua com|em|no $fields na|no {org!}"
    means: [subject WORKS_AT org]
  - say: ["empresa eh|se+chama {org!}"]
    subject: owner
    means: [subject WORKS_AT org]
  - say:
      - "saí|saiu|pedi+demissão|pediu+demissão da|do {org}"
      - "fui|foi demitido|demitida da|do {org}"
      - "trabalhava na|no|para {org}"
    means: [not subject WORKS_AT org]
  - say:
      - "pedi|pediu demissão"
      - "fui|foi demitido|demitida"
      - "saí|larguei do|o meu? emprego"
      - "estou|está desempregado|desempregada"
      - "saí|saiu da empresa|firma ."
      - "aposentei|aposentou"
      - "mudei|troquei|mudou|trocou de emprego|empresa ."
      - "perdi|perdeu o? meu? emprego"
    means: [not subject WORKS_AT *]
  - say:
      - "sou|eh $adverbs? {role!}"
      - "somos|são $adverbs? {role:roles}"
      - "trabalho|trabalha|trabalhando|atuo|atua $adverbs? como {role}"
      - "fui|foi contratado|contratada como {role}"
      - "trabalho|trabalha|trabalhando de {role!}"
    means: [subject HAS_ROLE role]
  - say: ["cargo|função|profissão eh|e|: de? {role}"]
    subject: owner
    means: [subject HAS_ROLE role]
  - say:
      - "reporto|reporta|reportam|respondo|responde $adverbs? a|ao|para {person!}"
      - "reporto|reporta|reportam $adverbs? a|ao|para {person}"
      - "trabalho|trabalha para {person:known_people}"
      - "sou|eh subordinado|subordinada a|ao|do|da {person}"
      - "passei|passou a reportar|responder a|ao|para {person}"
    means: [subject REPORTS_TO person]
  - say:
      - "$managers direto|direta|$adverbs? eh|e o|a {person}"
      - "$managers direto|direta|$adverbs? eh|: {person!}"
      - "$managers se chama {person}"
      - "$managers ,? {person!}"
    subject: owner
    means: [subject REPORTS_TO person]
  - say: ["eh $adverbs? o|a? meu|minha|nosso|nossa novo|nova? $managers direto|direta|$adverbs? ."]
    means: [speaker REPORTS_TO subject]
  - say: ["eh o|a? $managers do|da {person!}"]
    means: [person REPORTS_TO subject]
  - say: ["o|a? $managers do|da {report:person} eh {person}", "o|a? $managers {report:their} $adverbs? eh {person}"]
    subject: none
    means: [report REPORTS_TO person]
  - say: ["gerencio|gerencia|lidero|lidera|chefia {people:known_people}"]
    means: [people REPORTS_TO subject]
  - say: ["reporta|reportam|responde a|para mim"]
    means: [subject REPORTS_TO speaker]
  - say: [",|( o|a? meu|minha|nosso|nossa $name_padding? $managers ."]
    subject: named
    aside: yes
    means: [speaker REPORTS_TO subject]
  - say: ["meu|minha|nosso|nossa $name_padding? $managers ,|eh? {person!}", "quem me gerencia|lidera eh {person}"]
    subject: anything
    means: [subject REPORTS_TO person]
  - say: ["eh $adverbs? o|a? meu|minha|nosso|nossa {role!}"]
    means: [subject HAS_ROLE role]
  - say: [",|( o|a? meu|minha|nosso|nossa? {role!}"]
    subject: named
    aside: yes
    unless: [$auxiliaries, $verbs, $modals, $speech_verbs, $negators]
    means: [subject HAS_ROLE role]
  - say: ["meu|minha|nosso|nossa {role!} ,|eh? {person!}"]
    subject: anything
    means: [person HAS_ROLE role]
  - say: ["empresa : {org}"]
    subject: none
    means: [subject WORKS_AT org]
  - say: ["troquei|trocou {old:employer} pela|pelo {org!}", "saí|saiu da|do {old:org} e+fui|e+foi? para {org!}"]
    means: [not subject WORKS_AT old, subject WORKS_AT org]
  - say:
      - "fui|foi promovido|promovida a|para {role}"
      - "fui|foi promovido|promovida de {old:role} a|para {role}"
      - "virei|virou|tornei|tornou {role!}"
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say: ["fui|foi promovido|promovida .", "mudei|mudou de carreira|área|profissão|cargo ."]
    means: [not subject HAS_ROLE *]
  - say: ["agora|hoje_em_dia eu? sou {role!}"]
    subject: none
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say: ["agora|hoje_em_dia eu? estou na {org!}"]
    subject: none
    means: [subject WORKS_AT org]

  # Home
  - say:
      - "moro|mora|moram|moramos|morando|a+morar|vivo|vive|vivem|vivendo|resido|reside $adverbs? em|no|na|nos {place}"
      - "mudei|mudou|mudamos|mudei-me|acabei+de+me+mudar|acabei+de+mudar para {place}"
      - "moro|mora|morando|vivo|vive {place:that_place}"
      - "vim|veio|fui|foi morar em|no|na {place}"
      - "moro|mora|morando com * em|no|na {place!}"
      - "mudei|mudou de cidade|volta ,? para {place}"
    means: [subject LIVES_IN place]
  - say: ["mudei|mudou|mudamos de|do|da {old:place} para {place}", "mudei-me de|do|da {old:place} para {place}"]
    means: [not subject LIVES_IN old, subject LIVES_IN place]
  - say: ["morava|morei|morou|vivia em|no|na {place}", "saí|saiu de {place}"]
    means: [not subject LIVES_IN place]
  - say: ["mudei|mudamos|mudei-me de+cidade|de+país ."]
    means: [not subject LIVES_IN *]
  - say: ["cidade : {place}"]
    subject: none
    means: [subject LIVES_IN place]
  - say: ["eu? me mudei $adverbs? ."]
    subject: none
    means: [not subject LIVES_IN *]

  # Clauses that lean on the one before.
  - say: ["também ."]
    subject: known_people
    means: [subject ALSO subject]
  - say: ["eu também ."]
    subject: none
    means: [subject ALSO subject]
  - say: ["quem trabalha|mora|usa|cuida|gosta lá? eh {person!} ."]
    subject: none
    means: [person INSTEAD person]
  - say: ["e+sim|mas+sim em|no|na? {anything} ."]
    subject: anything
    means: [subject RATHER anything]
  - say: ["quis dizer {anything} .", "ou melhor ,? {anything} ."]
    subject: none
    means: [subject MEANT anything]
  - say: ["o|a meu|minha eh {anything} ."]
    subject: none
    means: [subject MINE anything]

tails:
  - after: [NAMED]
    say: [", {role!}"]
    means: [subject HAS_ROLE role]
  - after: [WORKS_ON]
    say: ["usando|utilizando {tech}", "com|em {tech!}"]
    means: [project USES tech, subject USES tech]
  - after: [WORKS_ON, OWNS]
    say: ["escrito|feito em|com {tech}"]
    means: [project USES tech]
  - after: [HAS_ROLE, WORKS_AT, NAMED]
    say: ["no|na|do|da {team!}"]
    means: [subject MEMBER_OF team]
  - after: [HAS_ROLE, WORKS_AT]
    say: ["no|do {project:introduced}"]
    means: [subject WORKS_ON project]
  - after: [HAS_ROLE, MEMBER_OF]
    say: ["na|no {org}", "da|do {org!}"]
    means: [subject WORKS_AT org]
  - after: [WORKS_AT, MEMBER_OF, WORKS_ON]
    say: ["como {role!}"]
    means: [subject HAS_ROLE role]
  - after: [HAS_ROLE, WORKS_AT, NAMED]
    say: ["morando em|no|na {place}"]
    means: [subject LIVES_IN place]

questions:
  - say:
      - "qual eh? o? seu|teu nome"
      - "como você? se|te chama|chamas"
      - "com quem eu? falo|estou+falando"
      - "como posso te? chamar"
    asks: name
    means: [subject NAMED answer]
  - say:
      - "onde você? mora|moras|vive"
      - "que|qual cidade|país você? mora|vive|está"
      - "qual eh? a? sua cidade"
      - "qual|que cidade ."
      - "sua cidade ."
    asks: place
    means: [subject LIVES_IN answer]
  - say:
      - "onde você? trabalha|trabalhas"
      - "que|qual empresa você? trabalha|está"
      - "qual eh? a? sua empresa"
      - "qual|que empresa ."
      - "sua empresa ."
    asks: org
    means: [subject WORKS_AT answer]
  - say: ["qual eh? o|a? seu|sua cargo|função|profissão", "o_que você faz .", "seu|sua cargo|profissão ."]
    asks: role
    means: [subject HAS_ROLE answer]
  - say: ["que|qual time|equipe|squad você", "qual eh? o|a? seu|sua time|equipe|squad"]
    asks: team
    means: [subject MEMBER_OF answer]
  - say: ["quem eh o|a? seu|sua $managers", "quem você se? reporta|responde"]
    asks: person
    means: [subject REPORTS_TO answer]
  - say: ["que|qual projeto você? trabalha|está"]
    asks: project
    means: [subject WORKS_ON answer]
  - say: ["que|qual|quais|o_que * você|vocês usa|usam|utiliza|está+usando"]
    asks: tech
    means: [subject USES answer]
  - say: ["que|qual|quais|o_que|como * você prefere|gosta", "qual eh? o|a? seu|sua * favorito"]
    asks: choice
    means: [subject PREFERS answer]
  - say: ["quem cuida+do|cuida+da|mantém {project}", "quem eh o|a? dono|dona|responsável do|da|pelo|pela {project}"]
    asks: person
    means: [answer OWNS project]
  - say: ["que|qual * {project!} usa|roda"]
    asks: tech
    means: [project USES answer]
