# Projects. "Trabalho no X" is an employer unless something says that X is a project.

statements:
  - say:
      - "trabalho|trabalha|trabalham|trabalhamos|atuo|atua|atuando $adverbs? no|na|em|num|numa {project:introduced}"
      - "estou|está|entrei|entrou $adverbs? no {project:introduced!}"
    subject: group
    means: [subject WORKS_ON project]
  - say:
      - "trabalhando|a+trabalhar|mexendo $adverbs? no {project}"
      - "trabalhando|a+trabalhar $adverbs? na|em|num|numa {project:introduced}"
      - "desenvolvendo|construindo|tocando|tocamos|desenvolvo|desenvolve|mantenho|mantém|lidero|lidera {project!}"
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
  - say: ["passei|passou|passando {project!} para {owner:party}"]
    means: [not subject OWNS project, owner OWNS project]
  - say: [",|( o|a? dono|dona|responsável do|da|pelo|pela {project}"]
    subject: named
    aside: yes
    means: [subject OWNS project]
  - say: ["trabalho|trabalha|trabalhando com {people!} no {project!}"]
    means: [subject WORKS_ON project, people WORKS_ON project]
  - say: ["assumi|assumiu|assumiram|assumindo|a+assumir|herdei|herdou {project!} no+lugar? do|da|de {old:party}"]
    subject: group
    means: [not old OWNS project, subject OWNS project]
  - say: ["assumi|assumiu|assumiram {project!}", "assumindo|a+assumir {project:coined}"]
    subject: group
    means: [not ~ OWNS project, subject OWNS project]
  - say: ["o projeto em+que|que|no+qual eu? trabalho|estou|estou+trabalhando eh|se+chama {project}"]
    subject: none
    means: [subject WORKS_ON project]
