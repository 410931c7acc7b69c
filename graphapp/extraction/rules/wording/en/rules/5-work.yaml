# Work. A student does not work at their school, nor an applicant where they applied.

statements:
  - say: ["am|is a * student at {org}", "applied|interviewed to|at|with {org} as {role}"]
    means: []
  - say:
      - "work|works|working|have+worked|has+worked $adverbs? over? at|for {org}"
      - "started|began working|work|a+job|a+new+job at|for {org}"
      - "got|took|landed a new? job at|with {org}"
      - "started at {org}"
      - "been with {org} for|since"
      - "am|is|'s now with {org!}"
      - "work|works|working $adverbs? {org:that_org}"
      - "got|was? hired at|by {org}"
      - "am|is|been an? employee|staff at|of {org}"
      - "am|is a|an {org!} employee"
      - "accepted|started a|my new? job|role|position at|with {org}"
      - "switched|changed|moved jobs ,|—? to|i+am+at {org!}"
      - "am|is with {org!} now|these_days"
      - "am|is new at {org!}"
      - "founded|co-founded {org!}"
      - "work|works|working in * at {org!}"
      - "do|does $roles|$fields for|at {org!}"
      - "am|is|are still with {org!}"
      - "work|works|working $adverbs? from {place!} for {org!}"
      - "head|heads|lead|leads|run|runs|manage|manages|handle|handles up? $fields at|for {org!}"
      - "am|is in charge of $fields at|for {org!}"
      - "run|runs|own|owns a|an|my small|little|own? $organization_words|$businesses called|named {org}"
      - "work|works|working at|for a|an * $organization_words ,|:|— {org!} ."
      - "on the payroll at|of {org!}"
    means: [subject WORKS_AT org]
  - say:
      - "been at {org} for|since"
      - "am|is|are|'s now|still at {org!}"
      - "am|is at {org!} now|these_days"
    whereabouts: yes
    means: [subject WORKS_AT org]
  - say: ["joined|rejoined {org:joined!}"]
    unless: [$occasions]
    means: [subject WORKS_AT org]
  - say: ["employer|company is|: called? {org}", "employer ,? {org!}"]
    subject: owner
    means: [subject WORKS_AT org]
  - say:
      - "quit|left|lost my|his|her job at {org}"
      - "got|was laid+off|fired|let+go from|by|at {org}"
      - "stopped working {org:that_org}"
      - "was|were at|with {org!} until"
      - "left|quit $adverbs? {org:last_employer} ."
    means: [not subject WORKS_AT org]
  - say: ["left {org}"]
    unless: [early, late, at, around, before, an, to, for]
    means: [not subject WORKS_AT org]
  - say:
      - "left {old:org} for|to+join {org!}"
      - "moved|switched|went from {old:employer} to {org!}"
      - "quit {old:org} for|to+join {org!}"
      - "moved|switched|changed jobs ,? from {old:org} to {org}"
    means: [not subject WORKS_AT old, subject WORKS_AT org]
  - say:
      - "quit|left|lost my|his|her job"
      - "got|was laid+off|fired"
      - "am|is $adverbs? unemployed|between+jobs"
      - "left the company|firm"
      - "resigned|retired ."
      - "am|is $adverbs? retired ."
      - "got|was made redundant"
      - "been laid+off|fired|made+redundant"
      - "changed|switched jobs|companies|employers ."
      - "was|got|been let+go|sacked"
    means: [not subject WORKS_AT *]
  - say:
      - "am|is|be|been $adverbs|$negators? $adverbs? {role!}"
      - "work|works|working|employed $adverbs? as {role}"
      - "are|am|is $adverbs? {role:roles}"
      - "got|landed|took|have|has a new? job|position|role as {role}"
      - "got|was? hired as {role}"
      - "make|makes|earn a|my living as {role}"
      - "are $adverbs|$negators? a|an|the {role!}"
      - "am|is|'s one of the|our|two|three {role:roles}"
    means: [subject HAS_ROLE role]
  - say: ["am|is a|an {role} at {org!}"]
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say: ["job? role|title|position is|: {role}"]
    subject: owner
    means: [subject HAS_ROLE role]
  - say:
      - "report|reports|reporting $adverbs|directly? to|into {person}"
      - "work|works under {person!}"
      - "managed by {person}"
      - "work|works|working for {person:known_people}"
      - "answer|answers to {person!}"
      - "supervised by {person}"
      - "started|began reporting to {person}"
    means: [subject REPORTS_TO person]
  - say: ["$managers $adverbs? is|: $adverbs|called|named? {person}", "$managers ,? {person!}", "$managers 's? name is {person}"]
    subject: owner
    means: [subject REPORTS_TO person]
  - say: ["is|'s|became $adverbs|$negators? my|our new|current|direct|line? $managers $adverbs? ."]
    means: [speaker REPORTS_TO subject]
  - say: ["have|has|got a new $managers ,|:|called|named|now+, {person!}"]
    means: [subject REPORTS_TO person]
  - say: ["manages me", "is who i report to"]
    means: [speaker REPORTS_TO subject]
  - say: ["report|reports $adverbs|directly? to me", "work|works under me"]
    means: [subject REPORTS_TO speaker]
  - say: ["manage|manages|supervise|supervises {people:known_people}"]
    means: [people REPORTS_TO subject]
  - say: [",|( my|our $name_padding? $managers ."]
    subject: named
    aside: yes
    means: [speaker REPORTS_TO subject]
  - say: ["my|our $name_padding? $managers ,|is? {person!}"]
    subject: anything
    means: [subject REPORTS_TO person]
  - say: ["new $managers is|:|,|— {person!}"]
    subject: none
    means: [subject REPORTS_TO person]
  - say: ["is|'s {person:owner} $name_padding? $managers", "is the $managers of {person:known_people}"]
    means: [person REPORTS_TO subject]
  - say: ["direct? reports are|: {people!}"]
    subject: owner
    means: [people REPORTS_TO subject]
  - say: ["is|'s $adverbs|$negators? my|our {role!}"]
    means: [subject HAS_ROLE role]
  - say: [",|( my|our|a|an|the {role!}", "( {role!}"]
    subject: named
    aside: yes
    unless: [$auxiliaries, $verbs, $modals, $speech_verbs, $negators]
    means: [subject HAS_ROLE role]
  - say: ["my|our {role!} ,|is? {person!}"]
    subject: anything
    means: [person HAS_ROLE role]
  - say: ["company|employer : {org}", "here at {org!} ,? we"]
    subject: none
    means: [subject WORKS_AT org]
  - say: ["is my employer", "is where i work|have+worked", "hired|employs me", "employee here"]
    subject: org
    means: [speaker WORKS_AT subject]
  - say:
      - "got|was|been? $adverbs? promoted to {role}"
      - "got|was|been? promoted from {old:role} to {role}"
      - "became|retrained+as {role!}"
      - "am|is now {role!}"
      - "got a promotion to {role}"
      - "got|was? promoted ,|—|and|so? i+am now? {role!}"
      - "switched|changed careers ,|—|and|so? i? am|work+as now? {role!}"
      - "moved|switched|went from being? {old:role!} to being? {role!}"
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say: ["got|was|been promoted .", "switched|changed careers|roles ."]
    means: [not subject HAS_ROLE *]
  - say: ["new job? role|title|position is|: {role}"]
    subject: owner
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say: ["as|being {role!}"]
    subject: fronted
    means: [subject HAS_ROLE role]
  - say: ["my|our|the contact|rep at {org} is|, {person!}"]
    subject: anything
    means: [person WORKS_AT org]
  - say: ["now|these_days ,? i+am? at|with {org!}"]
    subject: none
    whereabouts: yes
    means: [subject WORKS_AT org]
  - say: ["am|is {org:org_owner} {role!}"]
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say: [", {role!} at|of {org!}"]
    subject: named
    aside: yes
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say: ["now i am {role!}"]
    subject: none
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say:
      - "am|is|'s no_longer at|with {org}"
      - "am|is|'s not at|with {org} anymore|any_more"
      - "am no_longer with+them|there {org:last_employer}"
    means: []
    denied: [not subject WORKS_AT org]
  - say: ["was my last day at|with {org}", "had my last day at|with {org}"]
    subject: anything
    means: [not subject WORKS_AT org]
  - say: ["today+is+my|it+is+my|just+had+my? first day|week at {org!}"]
    subject: none
    means: [subject WORKS_AT org]
  - say: ["have|has a|two|three|four|five direct? report|reports ,|:|— {people!}"]
    means: [people REPORTS_TO subject]
  - say: ["now a|an {role!}"]
    subject: none
    unless: [$auxiliaries, $verbs, $modals, $speech_verbs]
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]
  - say: ["joined {org!} as {role!}"]
    means: [subject WORKS_AT org, subject HAS_ROLE role]
  - say:
      - "they|the+company|my+company|my+employer just? laid+me+off|fired+me|sacked+me|made+me+redundant"
      - "they let me go $times"
    subject: none
    means: [not subject WORKS_AT *]
  - say: ["just? laid+me+off|fired+me|sacked+me|made+me+redundant", "let me go $times? ."]
    subject: org
    means: [not speaker WORKS_AT subject]
  - say: ["work|works|working with {people:known_people} at {org!}"]
    means: [subject WORKS_AT org, people WORKS_AT org]
  - say: ["the person|one|manager that|who? i report to is {person}"]
    subject: none
    means: [subject REPORTS_TO person]
  - say: ["from {org!} called|rang|phoned|emailed|wrote|asked|sent|reached+out"]
    subject: known_person
    means: [subject WORKS_AT org]
  - say: ["lost|quit|left my job as {role!}"]
    means: [not subject WORKS_AT *, not subject HAS_ROLE role]
