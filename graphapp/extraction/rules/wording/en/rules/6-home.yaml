# Home. Leaving for a while is no move.

statements:
  - say:
      - "live|lives|living|reside|resides|residing|have+lived|has+lived $adverbs? in {place}"
      - "based|located|settled in|out+of {place}"
      - "moved|relocated back|over|out|up|down? to {place}"
      - "live|lives|living|moved|based $adverbs? {place:that_place}"
      - "call|calls|called {place!} home"
      - "moved house|home to {place}"
      - "made the move to {place!}"
      - "am|is|are $adverbs? in {place!} for_good|permanently"
    means: [subject LIVES_IN place]
  - say:
      - "moved|relocated from {old:place} to {place}"
      - "moved|relocated to {place} from {old:place}"
      - "left {old:place!} for {place!} for_good"
    means: [not subject LIVES_IN old, subject LIVES_IN place]
  - say: ["left {place!}"]
    unless: [early, late, at, around, on, this_morning, today, yesterday, by, for]
    means: [not subject LIVES_IN place]
  - say: ["moved|relocated away|house|out? $adverbs? ."]
    means: [not subject LIVES_IN *]
  - say:
      - "home $adverbs? is now? in? {place!}"
      - "home base is {place}"
      - "new? address|place|flat|apartment|house is in {place!}"
    subject: owner
    means: [subject LIVES_IN place]
  - say: ["city|location : {place}"]
    subject: none
    means: [subject LIVES_IN place]
  - say: ["is $adverbs? my? home .", "resident|local here"]
    subject: place
    means: [speaker LIVES_IN subject]
  - say:
      - "in|from|to {place!} ,? where i have? $adverbs? live|been+living"
      - "in|from {place!} ,? where i have lived since|for"
    subject: anything
    means: [subject LIVES_IN place]
  - say: ["am|is a|an {place!} based {role!}"]
    means: [subject HAS_ROLE role, subject LIVES_IN place]
  - say: ["based {role!} here"]
    subject: place
    means: [speaker HAS_ROLE role, speaker LIVES_IN subject]
  - say: ["the city|town|place that|where? i live in? is called? {place}"]
    subject: none
    means: [subject LIVES_IN place]
