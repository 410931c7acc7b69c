# Home

statements:
  - say:
      - "moro|mora|moram|moramos|morando|a+morar|vivo|vive|vivem|vivendo|resido|reside $adverbs? em|no|na|nos {place}"
      - "mudei|mudou|mudamos|mudei-me|acabei+de+me+mudar|acabei+de+mudar para {place}"
      - "moro|mora|morando|vivo|vive {place:that_place}"
      - "moro|mora|morando com * em|no|na {place!}"
      - "mudei|mudou de cidade|volta ,? para {place}"
      - "moro|mora|moramos|vivo|vive|resido há|faz|desde * em|no|na {place}"
      - "moro|mora|vivo|vive e trabalho|trabalha|estudo|estuda em|no|na {place}"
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
  - say: ["a cidade onde|em+que|que eu? moro|vivo eh|se+chama {place}"]
    subject: none
    means: [subject LIVES_IN place]
