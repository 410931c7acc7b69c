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
  - say: ["quem cuida+do|cuida+da|mantém {project}", "quem eh o|a? dono|dona|responsável do|da|pelo|pela {project}"]
    asks: named_team
    means: [answer OWNS project]
