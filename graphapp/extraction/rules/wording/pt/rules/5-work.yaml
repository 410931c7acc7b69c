# Work

statements:
  - say:
      - "trabalho|trabalha|trabalham|trabalhamos|trabalhando|a+trabalhar|atuo|atua $adverbs? na|no|para|numa|em+uma {org}"
      - "comecei|começou a+trabalhar? na|no {org!}"
      - "entrei|entrou na|no|para {org:joined!}"
      - "sou|eh funcionário|funcionária da|do {org}"
      - "fui|foi contratado|contratada pela|pelo {org}"
      - "trabalho|trabalha|trabalhando {org:that_org}"
      - "estagio|estagia|estagiando|dou+aula|dá+aula na|no {org!}"
      - "consegui|arrumei|conseguiu um? emprego|vaga na|no {org}"
      - "trabalho|trabalha|atuo|atua com|em|no $fields na|no {org!}"
      - "trabalho|trabalha|atuo|atua|estou|está há|faz * $units na|para {org!}"
      - "trabalho|trabalha desde * na|para {org!}"
      - "tenho|tem um|uma $organization_words|$businesses chamado|chamada {org}"
    means: [subject WORKS_AT org]
  - say: ["estou|está na|no {org!} há|faz|desde"]
    whereabouts: yes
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
      - "fui|foi mandado|mandada embora"
      - "fui desligado|desligada $times|da+empresa"
    means: [not subject WORKS_AT *]
  - say:
      - "sou|eh $adverbs? {role!}"
      - "somos|são $adverbs? {role:roles}"
      - "trabalho|trabalha|trabalhando|atuo|atua $adverbs? como {role}"
      - "sou|eh um|uma dos|das {role:roles}"
    means: [subject HAS_ROLE role]
  - say:
      - "reporto|reporta|reportam|respondo|responde $adverbs|direto? a|ao|para {person!}"
      - "reporto|reporta|reportam $adverbs|direto? a|ao|para {person}"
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
    whereabouts: yes
    means: [subject WORKS_AT org]
  - say: ["me demitiram", "me mandaram embora $times|hoje? ."]
    subject: none
    means: [not subject WORKS_AT *]
  - say: ["a empresa onde|em+que|que|na+qual eu? trabalho eh|se+chama {org}"]
    subject: none
    means: [subject WORKS_AT org]
  - say: [", da {org!} ,"]
    subject: named
    means: [subject WORKS_AT org]
