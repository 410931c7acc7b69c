# Clauses that lean on the one before.

statements:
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
  - say: [",|— quer+dizer|digo|aliás|desculpa|opa|ou+melhor ,? em|no|na? {anything} ."]
    subject: anything
    means: [subject MEANT anything]
  - say: [", só|apenas|somente {anything} ."]
    subject: anything
    means: [subject RATHER anything]
