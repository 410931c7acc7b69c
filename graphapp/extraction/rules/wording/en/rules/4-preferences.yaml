# Preferences

statements:
  - say:
      - "prefer|prefers|always+preferred using|to+use? {choice}"
      - "prefer|prefers to+be|being contacted|reached by|via|on|over {choice}"
      - "swear|swears by {choice:liking}"
      - "would $adverbs? rather use|get|receive {choice}"
      - "prefer|prefers to? get|receive|getting|receiving {choice}"
    means: [subject PREFERS choice]
  - say:
      - "like|likes|enjoy|enjoys using|both? {liking}"
      - "am|is|are|'s $adverbs|$negators? $adverbs? a? big|huge|massive? fan of {liking}"
      - "am|is|are|'s $adverbs|$negators? $adverbs? big? into|keen+on|fond+of {liking}"
      - "big|huge|a fan of {liking}"
      - "like|likes to use {liking:tech!}"
    means: [subject PREFERS liking]
    denied: [subject DISLIKES liking]
  - say:
      - "love|loves|adore|adores|have+always+loved|has+always+loved using|both? {liking}"
      - "am|is $adverbs? a|an big|huge|massive|lifelong|total|real|true|die-hard? {liking} fan|lover"
      - "am|is|are|'s $adverbs? hooked+on|addicted+to|mad+about|in+love+with|a+sucker+for|all+about|big+on {liking}"
      - "can not get+enough+of {liking}"
      - "fell|fallen in love with {liking}"
      - "got|gotten|getting $adverbs? into {liking:pastime}"
      - "took|taken up {liking:pastime}"
      - "am|is $adverbs? a|an avid|keen|big? {liking} enthusiast|addict|nerd|buff|junkie"
      - "been $adverbs? into|obsessed+with|a+fan+of|a+big+fan+of {liking}"
      - "am|is more into {liking}"
      - "play|plays|practice|practise the? {liking:played}"
      - "been playing the? {liking:played} for|since"
    means: [subject PREFERS liking]
  - say:
      - "favorite|preferred * is|are|: $adverbs? {choice}"
      - "favorites are|: {choice}"
      - "main|biggest|other? hobby|hobbies|passion|passions|interests is|are|:|include {choice:liking}"
      - "go-to * is {choice}"
      - "editor|ide|language|framework|tool|drink|database|browser|weapon of choice is {choice}"
    subject: owner
    means: [subject PREFERS choice]
  - say:
      - "hate|hates|have+hated|has+hated|dislike|dislikes|detest|detests using|both? {liking}"
      - "despise|despises|loathe|loathes using|both? {liking}"
      - "can not stand|bear {liking}"
      - "am|is|are $adverbs? sick+of|fed+up+with {liking!}"
      - "find|finds {liking} $adverbs? awful|annoying|terrible|unbearable|horrible"
    means: [subject DISLIKES liking]
  - say:
      - "is|are|'s $adverbs? one+of? my all-time|absolute? favorite|favorites * ."
      - "works|work best for me"
      - "is|are|has+been|has+always+been $adverbs? one+of? my main|biggest|new|true? hobby|hobbies|passion|passions|thing|jam|go-to"
      - "is my top pick|choice"
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["care|cares for {liking}"]
    means: []
    denied: [subject DISLIKES liking]
  - say: ["big|huge|massive fan of {liking}"]
    subject: none
    means: [subject PREFERS liking]
  - say: ["i have? never liked|enjoyed|been+a+fan+of {liking}"]
    subject: none
    means: [subject DISLIKES liking]
  - say: ["least favorite * is|are {liking:choice}"]
    subject: owner
    means: [subject DISLIKES liking]
  - say:
      - "is|are not $adverbs? my thing|cup+of+tea"
      - "is|are my least favorite"
      - "is|are not for me"
    subject: liking
    means: [speaker DISLIKES subject]
  - say: ["gone|went off {liking}", "stopped liking|enjoying {liking}"]
    means: [not subject PREFERS liking]
  - say: ["nothing beats {liking} ."]
    subject: none
    means: [subject PREFERS liking]
  - say: ["prefer|prefers {choice} instead"]
    means: [not subject PREFERS ~, subject PREFERS choice]
  - say: ["dig|digs {liking} .", "am|is|are|'s $adverbs|$negators? $adverbs? big+on|crazy+about|wild+about {liking}"]
    means: [subject PREFERS liking]
    denied: [subject DISLIKES liking]
  - say: ["give me {choice} over * any day"]
    subject: none
    means: [subject PREFERS choice]
  - say: ["over * for+me|any+day ."]
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["brings|gives me so_much|a_lot+of|such|great? joy", "is|has+been my escape|happy+place"]
    subject: pastime
    means: [speaker PREFERS subject]
