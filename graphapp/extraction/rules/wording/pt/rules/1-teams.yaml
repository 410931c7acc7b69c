# Teams

statements:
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
