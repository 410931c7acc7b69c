# Teams

statements:
  - say:
      - "am|is|are|'s|been $adverbs|$negators? on|in|with|from|part+of|a+member+of {team!}"
      - "work|works|working $adverbs? on|in|for {team!}"
      - "belong|assigned to {team!}"
      - "joined|lead|leads|leading|manage|manages|managing|run|runs|head|heads up? {team!}"
      - "sit|sits|started|been on|in|with {team!}"
      - "got|was put on {team!}"
    means: [subject MEMBER_OF team]
  - say:
      - "left|quit {team!}"
      - "am|is off {team!}"
      - "moved|transferred off|out+of {team!}"
      - "transferred out of {team}"
    means: [not subject MEMBER_OF team]
  - say:
      - "moved|transferred|switched from {old:team} to {team!}"
      - "moved|transferred|switched from {old:team!} to {team}"
      - "switched|changed|moved teams ,|:? from {old:team} to {team}"
      - "left {old:team!} for {team}"
    means: [not subject MEMBER_OF old, subject MEMBER_OF team]
  - say: ["team|squad is called? {team} ."]
    subject: owner
    means: [subject MEMBER_OF team]
  - say: ["belongs to {team!}"]
    subject: known_person
    means: [subject MEMBER_OF team]
  - say: ["switched|changed|moved teams ,|—? to|i+am+on|i+am+in now? {team}"]
    means: [not subject MEMBER_OF *, subject MEMBER_OF team]
  - say: ["is|are|includes|consists+of|is+made+up+of|members+are|: {people!}"]
    subject: team
    means: [people MEMBER_OF subject]
  - say: ["from|on|in|of|over+in {team!}", ", from|on|in {team!}"]
    subject: named
    aside: yes
    means: [subject MEMBER_OF team]
  - say: ["team|squad|department : {team} ."]
    subject: none
    means: [subject MEMBER_OF team]
  - say: ["on|part+of {team!} here"]
    subject: none
    means: [subject MEMBER_OF team]
  - say: ["got|was? moved|transferred|switched over? to {team!}"]
    means: [not subject MEMBER_OF *, subject MEMBER_OF team]
  - say: ["the team|squad that? i am|work on|in is called? {team} ."]
    subject: none
    means: [subject MEMBER_OF team]
  - say: ["is|are|includes|consists+of {people!} ,? and me|myself", "is|are|includes|consists+of me ,|and {people!}"]
    subject: team
    means: [people MEMBER_OF subject, speaker MEMBER_OF subject]
