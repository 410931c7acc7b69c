# How English states each relation. `templates.py` explains the notation.
# The template that covers most words wins; among equals, the first.

statements:
  # Names
  - say: ["am {name!}", "go by {name!}"]
    means: [subject NAMED name]
    denied: []
  - say: ["am called|named {name}"]
    means: [subject NAMED name]
    denied: []
  - say: ["first|full? name is|: {name}"]
    subject: owner
    means: [subject NAMED name]
  - say:
      - "you+can|just|people|everyone|friends? call|calls me {name!} ."
      - "it|this is {name!} again|here|speaking"
      - "name is {name!}"
    subject: none
    means: [subject NAMED name]
  - say: ["here ."]
    subject: name
    means: [speaker NAMED subject]
  - say: ["here ."]
    subject: role
    means: [speaker HAS_ROLE subject]
  - say: ["at {org} here"]
    subject: role
    means: [speaker HAS_ROLE subject, speaker WORKS_AT org]
  - say: ["this is {name!} from|at {org!}"]
    subject: none
    means: [subject NAMED name, subject WORKS_AT org]

  # Teams
  - say:
      - "am|is|are|'s|been $adverbs|$negators? on|in|with|part+of|a+member+of {team!}"
      - "work|works|working $adverbs? on|in|for|with {team!}"
      - "belong|belongs|moved|transferred|switched over? to {team!}"
      - "joined|lead|leads|manage|manages|run|runs {team!}"
    means: [subject MEMBER_OF team]
  - say: ["left|quit {team!}"]
    means: [not subject MEMBER_OF team]
  - say: ["moved|transferred|switched from {old:team} to {team!}"]
    means: [not subject MEMBER_OF old, subject MEMBER_OF team]
  - say: ["team|squad is called? {team} ."]
    subject: owner
    means: [subject MEMBER_OF team]

  # Projects
  - say:
      - "work|works|working|hacking|have+worked|has+worked $adverbs? on {project}"
      - "started|began working|work on {project}"
      - "contribute|contributes|contributing|assigned to {project}"
      - "building|developing|maintaining|leading|maintain|maintains|develop|develops|lead|leads {project!}"
      - "am|is|are|'s $adverbs|$negators? on {project:introduced!}"
      - "am|is|are|'s $adverbs|$negators? involved in|with {project!}"
    subject: group
    means: [subject WORKS_ON project]
  - say: ["side? project is|: {project!}", "side? project is called? {project} ."]
    subject: owner
    means: [subject WORKS_ON project]
  - say:
      - "stopped|quit|finished|done working on {project}"
      - "moved|rolled|am|is $adverbs? off of? {project!}"
    subject: group
    means: [not subject WORKS_ON project]
  - say:
      - "own|owns {project}"
      - "am|is|are|'s $adverbs|$negators? responsible+for|in+charge+of|the+owner+of|owner+of {project}"
      - "took over {project!}"
    subject: group
    means: [subject OWNS project]
  - say: ["owned|maintained $adverbs? by {owner:team!}", "belongs $adverbs? to {owner:team!}"]
    subject: thing
    means: [owner OWNS subject]
  - say: ["owned $adverbs? by {owner:people}", "belongs to {owner:person!}"]
    subject: thing
    means: [owner OWNS subject]
  - say: ["owner is|: {owner:team!}", "owner is|: {owner:person}"]
    subject: owner
    means: [owner OWNS subject]
  - say:
      - "depend|depends|depending|dependent|rely|relies $adverbs? on|upon {dependency}"
      - "has a hard? dependency on {dependency}"
      - "needs|requires|calls|talks+to {dependency!}"
    subject: thing
    means: [subject DEPENDS_ON dependency]

  # Technologies
  - say:
      - "use|uses|using|have+used|has+used {tech}"
      - "started|began using {tech}"
      - "run|runs|running|adopted {tech!}"
      - "run|runs|host|deploy|do everything|it+all on|in|to|with {tech!}"
      - "was? switched|migrated|moved|upgraded over? to {tech!}"
    subject: any
    means: [subject USES tech]
  - say:
      - "code|codes|coding|program|programs|programming|develop|develops|write|writes|writing $adverbs? in|with? {tech!}"
      - "work|works|working $adverbs? with|in {tech!}"
      - "rely|relies|depend|depends on {tech!}"
      - "am|is|are $adverbs|$negators? on {tech!}"
      - "am|is $adverbs? a|an * {tech!} user"
    subject: group
    means: [subject USES tech]
  - say:
      - "was? written|built|implemented|coded|developed|made|rewritten $adverbs? in|with|on|using|on+top+of {tech}"
      - "run|runs|running|hosted|deployed $adverbs? on {tech}"
      - "powered|backed by {tech}"
      - "is|'s $adverbs? in|based+on|all {tech!}"
      - "is|'s a|an {tech!} $project_words"
      - "stores|keeps * in {tech!}"
    subject: thing
    means: [subject USES tech]
  - say: ["tech? stack is|:|includes {tech}", "editor|ide|database|language|framework of+choice? is {tech}"]
    subject: owner
    means: [subject USES tech]
  - say: ["currently|still|now? using {tech!}"]
    subject: none
    means: [subject USES tech]
  - say: ["working on a|an|my {tech!} $project_words", "working on a|an|my * using {tech!}"]
    means: [subject USES tech]
  - say: ["building|developing|writing {project} in|with|using {tech!}"]
    subject: group
    means: [subject WORKS_ON project, project USES tech, subject USES tech]
  - say: ["backend|frontend|api is written|built? in|on|with {tech!}", "backend|frontend|api uses|runs+on {tech!}"]
    subject: owner
    means: [subject USES tech]
  - say: ["use|using {tech} for|in|on {project!}"]
    subject: group
    means: [subject USES tech, project USES tech]
  - say: ["dropped|removed {tech!} from {project}"]
    subject: group
    means: [not project USES tech]
  - say: ["built|wrote|rewrote {project!} in|with|using {tech!}"]
    subject: group
    means: [project USES tech]
  - say:
      - "stopped|quit|gave+up using {tech}"
      - "dropped|ditched|uninstalled|abandoned {tech!}"
      - "moved|migrated|switched off|away of|from? {tech!}"
    subject: any
    means: [not subject USES tech]
  - say:
      - "was? switched|migrated|moved|went over|everything? from {old:tech!} to {tech}"
      - "was? switched|migrated over|everything? from {old:tech} to {tech}"
      - "switched|migrated|moved over? to {tech!} from {old:tech}"
      - "replaced|swapped {old:tech!} with|for {tech}"
      - "dropped|ditched {old:tech!} for {tech}"
    subject: any
    means: [not subject USES old, subject USES tech]
  - say:
      - "migrated|moved|switched|ported|rewrote|finished+migrating|finished+moving {project} over? from {old:tech} to {tech!}"
      - "migrated|ported|finished+migrating {project} over? from {old:tech} to {tech}"
    subject: group
    means: [not project USES old, project USES tech]
  - say: ["migrated|moved|switched|ported {project} over? to {tech!}"]
    subject: group
    means: [project USES tech]

  # Preferences
  - say:
      - "prefer|prefers|always+preferred using|to+use? {choice}"
      - "prefer|prefers to+be|being contacted|reached by|via|on|over {choice}"
    means: [subject PREFERS choice]
  - say:
      - "like|likes|enjoy|enjoys using? {liking}"
      - "am|is|are|'s $adverbs|$negators? $adverbs? a? big|huge|massive? fan of {liking}"
      - "am|is|are|'s $adverbs|$negators? $adverbs? big? into|keen+on|fond+of {liking}"
      - "big|huge|a fan of {liking}"
      - "a big|huge fan of {liking}"
    means: [subject PREFERS liking]
    denied: [subject DISLIKES liking]
  - say:
      - "love|loves|adore|adores|have+always+loved|has+always+loved using? {liking}"
      - "am|is|are|'s $adverbs? passionate+about|obsessed+with|crazy+about|partial+to {liking}"
      - "am|is $adverbs? a big|huge? {liking} fan|lover"
    means: [subject PREFERS liking]
  - say:
      - "favorite|preferred * is|are|: $adverbs? {choice}"
      - "favorites are|: {choice}"
      - "preference is|: for? {choice}"
    subject: owner
    means: [subject PREFERS choice]
  - say:
      - "hate|hates|dislike|dislikes|detest|detests|despise|despises|loathe|loathes using? {liking}"
      - "can not stand|bear {liking}"
    means: [subject DISLIKES liking]
  - say: ["is|are my all-time|absolute? favorite|favorites .", "works|work best for me"]
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["not a|much+of+a big|huge? fan of {liking}"]
    subject: none
    means: [subject DISLIKES liking]
  - say: ["care|cares for {liking}"]
    means: []
    denied: [subject DISLIKES liking]

  # Work. A student does not work at their school.
  - say: ["am|is a * student at {org}"]
    means: []
  - say:
      - "work|works|working|have+worked|has+worked $adverbs? at|for {org}"
      - "employed at|by|with {org}"
      - "started|began working|work|a+job|a+new+job at|for {org}"
      - "got|took|landed a new? job at|with {org}"
      - "joined|started+at {org!}"
      - "been at {org} for|since"
      - "am|is|'s now+at|now+with {org!}"
    means: [subject WORKS_AT org]
  - say: ["employer|company is|: called? {org}"]
    subject: owner
    means: [subject WORKS_AT org]
  - say:
      - "left|quit|resigned+from|retired+from {org}"
      - "quit|left|lost my|his|her job at {org}"
      - "stopped working at|for {org}"
      - "got|was laid+off|fired|let+go from|by|at {org}"
      - "am|is|'s no_longer at|with {org}"
    means: [not subject WORKS_AT org]
  - say: ["left {old:org} for|to+join {org!}"]
    means: [not subject WORKS_AT old, subject WORKS_AT org]
  - say: ["quit|left|lost my|his|her job", "got|was laid+off|fired", "am|is $adverbs? unemployed|between+jobs"]
    means: [not subject WORKS_AT *]
  - say:
      - "am|is|be|been $adverbs|$negators? {role!}"
      - "'s $adverbs|$negators? a|an|the {role!}"
      - "work|works|working|employed $adverbs? as {role}"
      - "got|was? promoted to {role}"
      - "became {role!}"
    means: [subject HAS_ROLE role]
  - say: ["am|is a|an {role} at {org!}"]
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say: ["job? role|title|position is|: {role}", "job is|: {role!}"]
    subject: owner
    means: [subject HAS_ROLE role]
  - say:
      - "report|reports|reporting $adverbs|directly? to|into {person}"
      - "work|works under {person!}"
      - "managed by {person}"
    means: [subject REPORTS_TO person]
  - say: ["$managers is|: $adverbs? {person}", "$managers ,? {person!}", "$managers 's? name is {person}"]
    subject: owner
    means: [subject REPORTS_TO person]
  - say: ["is|'s $adverbs|$negators? my new|current|direct|line? $managers ."]
    means: [speaker REPORTS_TO subject]
  - say: ["have|has|got a new $managers ,|:|called|named|now+, {person!}"]
    means: [subject REPORTS_TO person]
  - say: ["manages me"]
    means: [speaker REPORTS_TO subject]
  - say: ["report|reports to me"]
    means: [subject REPORTS_TO speaker]
  - say: ["manage|manages {people:known_people}"]
    means: [people REPORTS_TO subject]

  # Home
  - say:
      - "live|lives|living|reside|resides|residing|have+lived|has+lived $adverbs? in {place}"
      - "based|located|settled in|out+of {place}"
      - "moved|relocated back|over|out|up|down? to {place}"
    means: [subject LIVES_IN place]
  - say: ["moved|relocated from {old:place} to {place}", "moved|relocated to {place} from {old:place}"]
    means: [not subject LIVES_IN old, subject LIVES_IN place]
  - say: ["moved out+of|away+from {place}", "left {place!}"]
    means: [not subject LIVES_IN place]

  - say: ["does|do ."]
    subject: any
    means: [subject SAME subject]

tails:
  - after: [WORKS_ON]
    say: ["using {tech}", "with|in {tech!}"]
    means: [project USES tech, subject USES tech]
  - after: [WORKS_ON, OWNS]
    say: ["written|built in|with|on {tech}", "a|an {tech!} $project_words"]
    means: [project USES tech]
  - after: [HAS_ROLE, MEMBER_OF]
    say: ["over? at {org}", "for|with {org!}"]
    means: [subject WORKS_AT org]
  - after: [WORKS_ON, NAMED]
    say: ["at {org!}"]
    means: [subject WORKS_AT org]
  - after: [WORKS_AT, MEMBER_OF, WORKS_ON]
    say: ["as {role}"]
    means: [subject HAS_ROLE role]
  - after: [NAMED]
    say: ["a|an|the {role!}", ",|— {role!}"]
    means: [subject HAS_ROLE role]
  - after: [HAS_ROLE, WORKS_AT, NAMED]
    say: ["on|in|from|for|with {team!}"]
    means: [subject MEMBER_OF team]
  - after: [HAS_ROLE]
    say: ["on {project!}"]
    means: [subject WORKS_ON project]

questions:
  - say:
      - "what is your first|full? name"
      - "what should|can|do|shall i call you"
      - "who am i speaking|talking|chatting to|with"
      - "have|get your name"
    asks: name
    means: [subject NAMED answer]
  - say:
      - "where do|are you $adverbs? live|living|based|located"
      - "what|which city|town|country do|are you $adverbs? live|living|based|located|in"
    asks: place
    means: [subject LIVES_IN answer]
  - say:
      - "where do|are you $adverbs? work|working|employed"
      - "who do you $adverbs? work for"
      - "what|which company|organization|organisation do|are you $adverbs? work|working|with|at|from"
      - "who is your employer"
    asks: org
    means: [subject WORKS_AT answer]
  - say:
      - "what is your job|current? role|title|job|position"
      - "what do you do for a? work|living"
      - "what do you do ."
      - "and your role|title"
    asks: role
    means: [subject HAS_ROLE answer]
  - say: ["what|which team|squad|department are|do you"]
    asks: team
    means: [subject MEMBER_OF answer]
  - say: ["who is your $managers", "who do you report to"]
    asks: person
    means: [subject REPORTS_TO answer]
  - say: ["what|which project|projects? are|do you $adverbs? working|work on", "what|which project are you on"]
    asks: project
    means: [subject WORKS_ON answer]
  - say: ["what|which * do|are you $adverbs? use|using|code+in", "what is your tech? stack"]
    asks: tech
    means: [subject USES answer]
  - say: ["what|which * is|does {project} use|using|written|built|run"]
    asks: tech
    means: [project USES answer]
  - say: ["what|which * do you $adverbs? prefer|like|enjoy", "what is|are your favorite|preferred", "how do you prefer"]
    asks: choice
    means: [subject PREFERS answer]
  - say: ["who owns {project}"]
    asks: person
    means: [answer OWNS project]
  - say: ["what|which team owns {project}"]
    asks: team
    means: [answer OWNS project]
