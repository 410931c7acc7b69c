# Technologies

statements:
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
      - "eh um|uma $project_words {tech!}"
    subject: thing
    means: [subject USES tech]
  - say: ["stack eh|e|: {tech}", "ferramentas|editor|navegador|ide|linguagem|framework principal? eh|são|: {tech!}"]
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
