# Names

statements:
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
    subject: none
    means: [subject NAMED name]
