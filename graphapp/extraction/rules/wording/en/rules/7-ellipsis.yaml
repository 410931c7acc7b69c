# Clauses that lean on the one before.

statements:
  - say: ["does|do|is ."]
    subject: any
    means: [subject INSTEAD subject]
  - say: ["does|do|is|am too|as_well ."]
    subject: any
    means: [subject ALSO subject]
  - say: ["too|as_well ."]
    subject: known_people
    means: [subject ALSO subject]
  - say: ["so does|do|is|are {people!} .", "same for|with|goes+for {people!} ."]
    subject: none
    means: [people ALSO people]
  - say: ["me too .", "same here .", "so do|am i ."]
    subject: none
    means: [subject ALSO subject]
  - say: [",|—|but it+is|rather {anything} $adverbs? .", "but {anything} .", ", just|only {anything} ."]
    subject: anything
    means: [subject RATHER anything]
  - say: ["i meant {anything} .", "make that {anything} ."]
    subject: none
    means: [subject MEANT anything]
  - say: ["mine is {anything} ."]
    subject: none
    means: [subject MINE anything]
  - say: [",|— no? ,? wait|sorry|oops|i+mean|or+rather ,? i+mean? ,? in|at|to|on? {anything} ."]
    subject: anything
    means: [subject MEANT anything]
