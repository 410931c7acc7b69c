# Names

statements:
  - say: ["am {name!}"]
    means: [subject NAMED name]
    denied: []
  - say: ["first|full? name is|: {name}"]
    subject: owner
    means: [subject NAMED name]
  - say: ["it|this is {name!} again|here|speaking", "name is {name!}"]
    subject: none
    means: [subject NAMED name]
  - say: ["here ."]
    subject: name
    means: [speaker NAMED subject]
  - say: ["here ."]
    subject: role
    means: [speaker HAS_ROLE subject]
  - say: ["at {org!} .", "at {org} here", "from|with {org!} here"]
    subject: role
    means: [speaker HAS_ROLE subject, speaker WORKS_AT org]
  - say: ["this is {name!} from|at {org!}"]
    subject: none
    means: [subject NAMED name, subject WORKS_AT org]
