# Preferences

statements:
  - say:
      - "prefiro|prefere|preferem $adverbs? usar|por|contato+por|falar+por|ser+contatado+por|ser+contatada+por? {choice}"
      - "prefiro|prefere receber {choice}"
      - "tenho|tem preferência por {choice}"
    means: [subject PREFERS choice]
  - say:
      - "gosto|gosta|gostam|gostamos $adverbs|nada? $adverbs? de usar? {liking}"
      - "gosto|gosta|gostam|gostamos $adverbs|nada? $adverbs? do|da|dos|das {liking!}"
      - "curto|curte|curtem $adverbs? {liking}"
      - "sou|eh $adverbs? um|uma? grande? fã de|do|da {liking}"
    means: [subject PREFERS liking]
    denied: [subject DISLIKES liking]
  - say:
      - "adoro|adora|adoram|amo|ama|amam $adverbs? usar? {liking}"
      - "sou|eh apaixonado|apaixonada|louco|louca|viciado|viciada por|em {liking}"
      - "sempre gostei|gostou de {liking}"
      - "tenho|tem paixão por {liking}"
    means: [subject PREFERS liking]
  - say:
      - "o|a? meu|minha|meus|minhas * favorito|favoritos eh|e|são {choice}"
      - "o|a|os|as? meu|minha|meus|minhas hobby|hobbies|passatempo|paixão eh|são {choice:liking}"
    subject: none
    means: [subject PREFERS choice]
  - say:
      - "odeio|odeia|odeiam|detesto|detesta|detestam $adverbs? usar? {liking}"
      - "tenho|tem horror|pavor|ranço a|de {liking}"
    means: [subject DISLIKES liking]
  - say: ["suporto|suporta|aguento|aguenta $adverbs? {liking}"]
    means: []
    denied: [subject DISLIKES liking]
  - say: ["gostava de {liking}", "enjoei|enjoou|deixei+de+gostar de|do|da {liking}", "adorava|amava|curtia {liking}"]
    means: [not subject PREFERS liking]
  - say: ["eh|são o|a|os|as? meu|minha|meus|minhas * favorito|favoritos", "eh a? minha paixão"]
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["o|a * favorito do|da {person} eh {choice}"]
    subject: none
    means: [person PREFERS choice]
  - say: ["eu odeio|detesto|não+suporto ."]
    subject: liking
    means: [speaker DISLIKES subject]
