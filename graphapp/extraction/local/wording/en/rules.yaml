# How English states each relation. `templates.py` explains the notation.
# The template that covers most words wins; among equals, the first.

statements:
  # Names
  - say: ["am {name!}"]
    means: [subject NAMED name]
    denied: []
  - say: ["am|is called|named {name}"]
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
  - say: ["at {org!} .", "at {org} here", "from|with {org!} here"]
    subject: role
    means: [speaker HAS_ROLE subject, speaker WORKS_AT org]
  - say: ["this is {name!} from|at {org!}"]
    subject: none
    means: [subject NAMED name, subject WORKS_AT org]
  - say: ["go|goes by {name!}"]
    means: [subject NAMED name]
    denied: []

  # Teams
  - say:
      - "am|is|are|'s|been $adverbs|$negators? on|in|with|from|part+of|a+member+of {team!}"
      - "work|works|working $adverbs? on|in|for|with {team!}"
      - "belong|assigned to {team!}"
      - "joined|lead|leads|leading|manage|manages|managing|run|runs|head|heads up? {team!}"
      - "sit|sits|started|been on|in|with {team!}"
      - "got|was put on {team!}"
    means: [subject MEMBER_OF team]
  - say: ["left|quit {team!}", "am|is off {team!}", "moved|transferred off|out+of {team!}"]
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

  # Projects
  - say: ["work|works|working in|on {team!} at {org}"]
    means: [subject MEMBER_OF team, subject WORKS_AT org]
  - say: ["work|works|working in|with {tech!} at {org!}"]
    means: [subject USES tech, subject WORKS_AT org]
  - say:
      - "work|works|working|hacking|have+worked|has+worked $adverbs? on {project}"
      - "started|began working|work on {project}"
      - "contribute|contributes|contributing|assigned to {project}"
      - "building|developing|maintaining|leading|maintain|maintains|develop|develops|lead|leads {project!}"
      - "am|is|are|'s $adverbs|$negators? on {project:introduced!}"
      - "am|is|are|'s $adverbs|$negators? involved in|with {project!}"
      - "focused|focusing|staffed $adverbs? on {project!}"
      - "joined|moved+to|switched+to|got+put+on|am+part+of|is+part+of {project:introduced!}"
      - "help|helps|helping out? with|on|build|maintain {project:introduced}"
      - "split|splits|spend|spends * time between|across|on {project!}"
      - "got|was assigned|moved to {project:introduced}"
      - "back on {project:introduced!}"
      - "build|builds {project:introduced}"
      - "continuing|continue|continues work|working? on|with {project!}"
    subject: group
    means: [subject WORKS_ON project]
  - say:
      - "side? project is|: {project!}"
      - "side? project is called? {project} ."
      - "side? projects $adverbs? are|: {project}"
      - "side? project $adverbs is {project!}"
      - "side? project ,? {project!}"
    subject: owner
    means: [subject WORKS_ON project]
  - say:
      - "stopped|quit|finished|done working on {project}"
      - "moved|rolled|am|is $adverbs? off of? {project!}"
      - "am|is $adverbs? done|finished with {project:introduced}"
      - "left|quit|wrapped+up {project:introduced}"
    subject: group
    means: [not subject WORKS_ON project]
  - say:
      - "own|owns {project}"
      - "am|is|are|'s $adverbs|$negators? responsible+for|in+charge+of|the+owner+of|owner+of {project}"
      - "manage|manages|look+after|looks+after|looking+after|take+care+of|takes+care+of|inherited {project:introduced}"
      - "look+after|looks+after|take+care+of|takes+care+of|handles|manages|inherited {project:thing!}"
      - "took|has|have|taken ownership of {project}"
      - "am|is|are $adverbs? the? new|current|sole|main? owner|owners|maintainer of {project}"
    subject: group
    means: [subject OWNS project]
  - say:
      - "owned|maintained $adverbs? by {owner:team!}"
      - "belongs $adverbs? to {owner:team!}"
      - "managed|run|looked+after by {owner:team!}"
      - "is|falls|sits under|with {owner:team!}"
      - "is {owner:team_owner} project|service|responsibility? ."
      - "is {owner:owner} project|service|responsibility|baby"
    subject: thing
    means: [owner OWNS subject]
  - say:
      - "owned $adverbs? by {owner:people}"
      - "belongs to {owner:person!}"
      - "maintained by {owner:people!}"
    subject: thing
    means: [owner OWNS subject]
  - say: ["owner is|: {owner:team!}", "owner is|: {owner:person}"]
    subject: owner
    means: [owner OWNS subject]
  - say:
      - "depend|depends|depending|dependent|rely|relies $adverbs? on|upon {dependency}"
      - "has a hard? dependency on {dependency}"
      - "needs|requires|calls|talks+to {dependency!}"
      - "can|will|does not run|work|start|function without {dependency}"
      - "needs|requires {dependency} to run|work|start|function"
      - "calls+into|calls+out+to|reads+from|pulls+from|consumes|sits+on+top+of {dependency!}"
      - "pulls|gets|reads * from {dependency!}"
      - "is downstream of {dependency}"
    subject: thing
    means: [subject DEPENDS_ON dependency]
  - say: ["is my $name_padding|side? project"]
    subject: project
    means: [speaker WORKS_ON subject]
  - say: ["is mine|my+responsibility", "belongs to me", "owned by me"]
    subject: thing
    means: [speaker OWNS subject]
  - say: ["current|side? project|projects : {project}"]
    subject: none
    means: [subject WORKS_ON project]
  - say: ["have|has|got|between|across|on|juggling a|two|three|four|five|several|a+few projects :|— {project}"]
    subject: anything
    means: [subject WORKS_ON project]
  - say: ["moved|switched over? from {old:introduced} to {project}", "moved off {old:project} and? onto|to {project}"]
    means: [not subject WORKS_ON old, subject WORKS_ON project]
  - say:
      - "handed|passed|transferred {project!} over|off? to {owner:team!}"
      - "handed|passed {project!} over|off? to {owner:person!}"
      - "handed over|off {project!} to {owner:person!}"
    subject: group
    means: [not subject OWNS project, owner OWNS project]
  - say: ["took over {project} from {old:person}", "took {project} over from {old:person}"]
    subject: group
    means: [not old OWNS project, subject OWNS project]
  - say:
      - "the? owner|maintainer of|for {project} is|:|— {owner:team!}"
      - "the? owner|maintainer of|for {project} is|:|— {owner:people}"
      - "the person|one responsible+for|in+charge+of|who+owns {project} is {owner:person}"
      - "the team responsible+for|in+charge+of|that+owns {project} is {owner:team}"
    subject: none
    means: [owner OWNS project]
  - say: ["dependencies|dependency|deps is|are|:|include {dependency}"]
    subject: owner
    means: [subject DEPENDS_ON dependency]
  - say: ["the? dependencies|deps of|for {project} are|:|include {dependency}"]
    subject: none
    means: [project DEPENDS_ON dependency]
  - say: ["is a dependency of|for {project}", "required|needed by {project!}"]
    subject: thing
    means: [project DEPENDS_ON subject]
  - say: [",|( owned|maintained by {owner:team!}", ",|( owned|maintained by {owner:people!}"]
    subject: project
    aside: yes
    means: [owner OWNS subject]
  - say: [",|( the? owner|maintainer of {project}"]
    subject: named
    aside: yes
    means: [subject OWNS project]
  - say:
      - "ownership of {project} has? moved|passed|went|gone|transferred from {old:team!} to {owner:team}"
      - "ownership of {project} has? moved|passed|went|gone|transferred from {old:person} to {owner:person}"
    subject: none
    means: [not old OWNS project, owner OWNS project]
  - say:
      - "work|works|working with {people!} on {project!}"
      - "work|works|working on {project!} with {people:known_people}"
    means: [subject WORKS_ON project, people WORKS_ON project]
  - say: ["took|taken over {project!}", "took|taken {project} over", "own|owns {project} now"]
    subject: group
    means: [not ~ OWNS project, subject OWNS project]
  - say: ["runs {project:thing}"]
    means: [subject OWNS project]
  - say: ["owner|maintainer is|: {owner:team!}", "owner|maintainer is|: {owner:person}"]
    subject: project
    means: [owner OWNS subject]
  - say:
      - "today|currently|now ,? still? on {project:thing}"
      - "continuing on|with {project!}"
      - "picked up {project!} from"
    subject: none
    means: [subject WORKS_ON project]

  # Technologies
  - say:
      - "use|uses|using {tech}"
      - "started|began using {tech}"
      - "run|runs|running|adopted {tech!}"
      - "run|runs|host|deploy|do everything|it+all on|in|to|with {tech!}"
      - "upgraded to {tech!}"
      - "deploy|deploys|build|builds|design|designs|test|tests|edit|edits $adverbs? with|in|on|to|via {tech!}"
      - "deploy|deploys with {tech}"
      - "do|does|keep|keeps|track|tracks|manage|manages|store|stores|host|hosts|run|runs all? my|our|his|her|their|everything * in|on|with {tech!}"
      - "stick|sticks|sticking|stuck to|with {tech!}"
      - "standardized|standardised|settled on {tech!}"
      - "am|is|are|we+are a|an {tech!} shop|house"
      - "take|takes|keep|keeps|write|writes|track|tracks notes|docs|tasks|tests|code in|on|with {tech!}"
      - "have|got {tech!} for"
    subject: any
    means: [subject USES tech]
  - say:
      - "code|codes|coding|program|programs|programming|develop|develops|write|writes|writing $adverbs? in|with? {tech!}"
      - "work|works|working $adverbs? with|in {tech!}"
      - "rely|relies|depend|depends on {tech!}"
      - "am|is|are $adverbs|$negators? on {tech!}"
      - "am|is $adverbs? a|an * {tech!} user"
      - "live|lives in {tech!} all_day"
    subject: group
    means: [subject USES tech]
  - say:
      - "written|built|implemented|coded|developed|made|rewritten $adverbs? in|with|on|using|on+top+of {tech}"
      - "run|runs|running|hosted|deployed $adverbs? on {tech}"
      - "powered|backed by {tech}"
      - "is|'s $adverbs? in|based+on|all {tech!}"
      - "is|'s a|an {tech!} $project_words"
      - "stores|keeps * in {tech!}"
      - "is|'s $adverbs? on {tech!}"
      - "is|'s a|an * $project_words written|built? in|on|with {tech!}"
      - "deploys|deployed to|with|via {tech!}"
      - "was? ported to {tech!}"
    subject: thing
    means: [subject USES tech]
  - say:
      - "tech? stack is|:|includes {tech}"
      - "ci|crm|editor|ide|database|db|language|framework|browser|os|shell|daily+driver is|: {tech}"
      - "tools|toolkit|setup is|are|:|include {tech!}"
    subject: owner
    means: [subject USES tech]
  - say: ["currently|still|now? using {tech!}", "everything|all+our+stuff runs on {tech!}"]
    subject: none
    means: [subject USES tech]
  - say: ["working on a|an|my {tech!} $project_words", "working on a|an|my * using {tech!}"]
    means: [subject USES tech]
  - say: ["building|developing|writing {project} in|with|using {tech!}"]
    subject: group
    means: [subject WORKS_ON project, project USES tech, subject USES tech]
  - say: ["backend|frontend|api is written|built? in|on|with? {tech!}", "backend|frontend|api uses|runs+on {tech!}"]
    subject: owner
    means: [subject USES tech]
  - say: ["use|using {tech} for|in|on {project!}"]
    subject: group
    means: [subject USES tech, project USES tech]
  - say: ["dropped|removed {tech!} from {project}"]
    subject: group
    means: [not project USES tech]
  - say: ["built|wrote|rewrote {project!} in|with|on|using {tech!}"]
    subject: group
    means: [project USES tech]
  - say:
      - "stopped|quit|gave+up using {tech}"
      - "dropped|ditched|uninstalled|abandoned {tech!}"
      - "ditched|uninstalled|cancelled|canceled {tech:tool}"
      - "moved|migrated|switched off|away of|from? {tech!}"
      - "gave+up+on|got+rid+of|retired|cancelled|canceled {tech!}"
      - "am|is|are $adverbs? done with {tech!}"
    subject: any
    means: [not subject USES tech]
  - say:
      - "was? switched|migrated|moved|went over|everything? from {old:tech!} to {tech}"
      - "was? switched|migrated over|everything? from {old:tech} to {tech}"
      - "switched|migrated|moved over? to {tech!} from {old:tech}"
      - "replaced|swapped {old:tech!} with|for {tech}"
      - "dropped|ditched {old:tech} for {tech!}"
      - "left|abandoned|dropped|ditched {old:tech!} for|in+favor+of|in+favour+of {tech}"
      - "swapped out {old:tech!} with|for {tech}"
      - "moved|migrated|switched off|away of|from? {old:tech!} to|onto {tech}"
      - "finished|completed the|our? migration|move|migrating|moving from {old:tech} to {tech!}"
      - "switched|migrated|moved our|my|the * from {old:tech!} to {tech}"
      - "use|uses|using {tech} $adverbs? instead_of {old:tech!}"
    subject: any
    means: [not subject USES old, subject USES tech]
  - say:
      - "migrated|moved|switched|ported|rewrote|finished+migrating|finished+moving {project} over? from {old:tech} to {tech!}"
      - "migrated|ported|finished+migrating {project} over? from {old:tech} to {tech}"
      - "moved|migrated {project} off of? {old:tech} to|onto|and+onto {tech}"
      - "replaced|swapped {old:tech} with|for {tech} in|on {project!}"
    subject: group
    means: [not project USES old, project USES tech]
  - say: ["migrated|moved|switched|ported {project} over? to {tech!}"]
    subject: group
    means: [not project USES ~, project USES tech]
  - say:
      - "the? tech? stack|technologies of|for|on|in {project} is|are|: {tech}"
      - "in|on|for {project!} ,? we use {tech}"
    subject: none
    means: [project USES tech]
  - say: ["tech? stack|uses is|: {tech}"]
    subject: project
    means: [subject USES tech]
  - say: ["user|shop here", "is what i|we use", "is my daily+driver"]
    subject: tech
    means: [speaker USES subject]
  - say: ["tools|languages|technologies|things i|we use $adverbs? are|: {tech}"]
    subject: anything
    means: [subject USES tech]
  - say: [",|( written|built|running in|on|with {tech}", ",|( a|an|our|my {tech!} $project_words"]
    subject: project
    aside: yes
    means: [subject USES tech]
  - say: ["for me ."]
    subject: tech
    means: [speaker USES subject]
  - say:
      - "was? switched|migrated|moved over|back? to {tech!}"
      - "went|gone back to {tech!}"
      - "switched|migrated over? to {tech:tool}"
    subject: any
    means: [not subject USES ~, subject USES tech]
  - say: ["have|has used {tech}"]
    subject: any
    unless: [before, once, twice, previously]
    means: [subject USES tech]
  - say: ["was written|built|implemented|coded|developed|made|rewritten $adverbs? in|with|on|using {tech}"]
    subject: thing
    unless: [$contrasts, originally, before, at]
    means: [subject USES tech]

  # Preferences
  - say:
      - "prefer|prefers|always+preferred using|to+use? {choice}"
      - "prefer|prefers to+be|being contacted|reached by|via|on|over {choice}"
      - "swear|swears by {choice:liking}"
      - "would $adverbs? rather use|get|receive {choice}"
      - "have|has a strong? preference for {choice}"
      - "prefer|prefers to? get|receive|getting|receiving {choice}"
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
      - "am|is $adverbs? a|an big|huge|massive|lifelong|total|real|true|die-hard? {liking} fan|lover"
      - "am|is|are|'s $adverbs? hooked+on|addicted+to|mad+about|in+love+with|a+sucker+for|all+about|big+on {liking}"
      - "have|has a passion+for|soft+spot+for|weakness+for|love+of|love+for {liking}"
      - "always liked|loved|enjoyed|preferred {liking}"
      - "can not get+enough+of {liking}"
      - "fell|fallen in love with {liking}"
      - "grown|come to love|like|enjoy {liking}"
      - "got|gotten|getting $adverbs? into {liking:pastime}"
      - "took|taken up {liking:pastime}"
      - "loving|enjoying {liking:pastime}"
      - "am|is $adverbs? a|an avid|keen|big? {liking} enthusiast|addict|nerd|buff|junkie"
    means: [subject PREFERS liking]
  - say:
      - "favorite|preferred * is|are|: $adverbs? {choice}"
      - "favorites are|: {choice}"
      - "preference is|: for? {choice}"
      - "main|biggest|other? hobby|hobbies|passion|passions|interests is|are|:|include {choice:liking}"
      - "passion|love for|of {choice:liking}"
      - "go-to * is {choice}"
      - "editor|ide|language|framework|tool|drink|database|browser|weapon of choice is {choice}"
    subject: owner
    means: [subject PREFERS choice]
  - say:
      - "hate|hates|have+hated|has+hated|dislike|dislikes|detest|detests|despise|despises|loathe|loathes using? {liking}"
      - "can not stand|bear {liking}"
      - "can not stand|bear using {liking}"
      - "always hated|disliked {liking}"
      - "am|is|are $adverbs? sick+of|fed+up+with {liking!}"
      - "am|is no fan of {liking}"
    means: [subject DISLIKES liking]
  - say:
      - "is|are|'s $adverbs? one+of? my all-time|absolute? favorite|favorites * ."
      - "works|work best for me"
      - "is|are|has+been|has+always+been $adverbs? one+of? my main|biggest|new|true? hobby|hobbies|passion|passions|thing|jam|go-to"
      - "is|has+been|has+always+been a big|huge|real? passion|hobby|favorite of mine"
      - "is my * of choice"
      - "is my top pick|choice"
    subject: liking
    means: [speaker PREFERS subject]
  - say: ["not $adverbs? a|much+of+a big|huge? fan of {liking}", "not $adverbs? keen+on|into|big+on {liking}"]
    subject: none
    means: [subject DISLIKES liking]
  - say: ["care|cares for {liking}"]
    means: []
    denied: [subject DISLIKES liking]
  - say: ["big|huge|massive fan of {liking}", "big|huge|massive|lifelong {liking} fan"]
    subject: none
    means: [subject PREFERS liking]
  - say:
      - "one of my favorite * is {liking}"
      - "one of my favorites|hobbies|passions is {liking}"
      - "likes|loves|hobbies|interests :|— {liking}"
    subject: none
    means: [subject PREFERS liking]
  - say:
      - "dislikes|hates :|— {liking}"
      - "never liked|enjoyed {liking}"
      - "i have? never liked|enjoyed|been+a+fan+of {liking}"
    subject: none
    means: [subject DISLIKES liking]
  - say: ["least favorite * is|are {liking:choice}", "biggest? pet peeve is {liking}"]
    subject: owner
    means: [subject DISLIKES liking]
  - say:
      - "is|are not $adverbs? my thing|cup+of+tea"
      - "drive|drives me crazy|nuts|mad|insane"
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

  # Work. A student does not work at their school.
  - say: ["am|is a * student at {org}"]
    means: []
  - say:
      - "work|works|working|have+worked|has+worked $adverbs? over? at|for {org}"
      - "employed at|by|with {org}"
      - "started|began working|work|a+job|a+new+job at|for {org}"
      - "got|took|landed a new? job at|with {org}"
      - "started at {org}"
      - "been at|with {org} for|since"
      - "am|is|'s now+at|now+with {org!}"
      - "work|works|working $adverbs? {org:that_org}"
      - "got|was? hired at|by {org}"
      - "am|is|been an? employee|staff at|of {org}"
      - "am|is a|an {org!} employee"
      - "intern|interning|contracting|consulting|teach|teaches|teaching at {org!}"
      - "accepted|started a|my new? job|role|position at|with {org}"
      - "switched|changed|moved jobs ,|—? to|i+am+at {org!}"
      - "am|is at|with {org!} now|these_days"
      - "am|is new at {org!}"
      - "founded|co-founded {org!}"
      - "work|works|working in * at {org!}"
      - "teach|teaches * at {org!}"
      - "do|does $roles|$fields for|at {org!}"
      - "am|is in $fields at {org!}"
      - "manage|manages|lead|leads|run|runs a * team at {org!}"
      - "am|is|are still at|with {org!}"
    means: [subject WORKS_AT org]
  - say: ["joined|rejoined {org!}"]
    unless: [$occasions]
    means: [subject WORKS_AT org]
  - say:
      - "employer|company is|: called? {org}"
      - "day? job is at|with {org}"
      - "workplace is {org!}"
      - "employer ,? {org!}"
    subject: owner
    means: [subject WORKS_AT org]
  - say:
      - "quit|resigned+from|retired+from {org}"
      - "quit|left|lost my|his|her job at {org}"
      - "stopped working at|for {org}"
      - "got|was laid+off|fired|let+go from|by|at {org}"
      - "stopped working {org:that_org}"
      - "was|were at|with {org!} until"
      - "used_to be at|with {org}"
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
    means: [not subject WORKS_AT *]
  - say:
      - "am|is|be|been $adverbs|$negators? $adverbs? {role!}"
      - "'s $adverbs|$negators? a|an|the {role!}"
      - "work|works|working|employed $adverbs? as {role}"
      - "are|am|is $adverbs? {role:roles}"
      - "got|landed|took|have|has a new? job|position|role as {role}"
      - "got|was? hired as {role}"
      - "started|serve|serves|freelance as {role!}"
      - "make|makes|earn a|my living as {role}"
      - "are $adverbs|$negators? a|an|the {role!}"
    means: [subject HAS_ROLE role]
  - say: ["am|is a|an {role} at {org!}"]
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say:
      - "job? role|title|position is|: {role}"
      - "job is|: {role!}"
      - "occupation|profession is|: {role}"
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
  - say: ["report|reports to me"]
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
    means: [subject WORKS_AT org]
  - say: ["am|is {org:org_owner} {role!}"]
    means: [subject HAS_ROLE role, subject WORKS_AT org]
  - say: [", {role!} at {org!}"]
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
  - say: ["at {org!} ,? where i work"]
    subject: anything
    means: [subject WORKS_AT org]
  - say: ["in|for my role|job|work|position as {role!}"]
    subject: anything
    unless: [$bygone]
    means: [subject HAS_ROLE role]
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
    means: [not subject HAS_ROLE *, subject HAS_ROLE role]

  # Home
  - say:
      - "live|lives|living|reside|resides|residing|have+lived|has+lived $adverbs? in {place}"
      - "based|located|settled in|out+of {place}"
      - "moved|relocated back|over|out|up|down? to {place}"
      - "live|lives|living|moved|based $adverbs? {place:that_place}"
      - "live|lives|living $adverbs? over|up|down|out|back in {place}"
      - "live|lives|living with * in {place!}"
      - "call|calls|called {place!} home"
      - "am|is a resident of {place}"
      - "moved house|home to {place}"
      - "live|lives|living in a|an * in {place!}"
      - "made the move to {place!}"
    means: [subject LIVES_IN place]
  - say:
      - "moved|relocated from {old:place} to {place}"
      - "moved|relocated to {place} from {old:place}"
      - "left {old:place!} for {place!} for_good"
    means: [not subject LIVES_IN old, subject LIVES_IN place]
  - say: ["moved out+of|away+from {place}", "left {place!}"]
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
  - say: ["city|location : {place}", "it is {place} i live in"]
    subject: none
    means: [subject LIVES_IN place]
  - say: ["is $adverbs? my? home .", "is where i live", "resident|local here"]
    subject: place
    means: [speaker LIVES_IN subject]
  - say: ["in|from|to {place!} ,? where i live"]
    subject: anything
    means: [subject LIVES_IN place]

  # Clauses that lean on the one before.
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
  - say: [",|—|but it+is|rather {anything} $adverbs? .", "but {anything} ."]
    subject: anything
    means: [subject RATHER anything]
  - say: ["i meant {anything} .", "make that {anything} ."]
    subject: none
    means: [subject MEANT anything]
  - say: ["mine is {anything} ."]
    subject: none
    means: [subject MINE anything]

tails:
  - after: [WORKS_ON]
    say: ["using {tech}", "with|in {tech!}"]
    means: [project USES tech, subject USES tech]
  - after: [WORKS_ON, OWNS]
    say: ["written|built in|with|on {tech}", "a|an {tech!} $project_words"]
    means: [project USES tech]
  - after: [HAS_ROLE, MEMBER_OF]
    say: ["over? at {org}", "for|with {org!}", "by {org!}"]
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
  - after: [HAS_ROLE, WORKS_AT, NAMED]
    say: ["based|living in {place}"]
    means: [subject LIVES_IN place]
  - after: [HAS_ROLE, WORKS_AT, MEMBER_OF]
    say: ["working on {project}"]
    means: [subject WORKS_ON project]
  - after: [HAS_ROLE, WORKS_AT, MEMBER_OF]
    say: ["reporting to {person}", "under {person!}"]
    means: [subject REPORTS_TO person]
  - after: [HAS_ROLE, NAMED]
    say: ["working at|for {org}"]
    means: [subject WORKS_AT org]
  - after: [HAS_ROLE]
    say: ["of {org!}"]
    means: [subject WORKS_AT org]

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
      - "where is home"
      - "what is your city|location"
      - "where did you move"
      - "which|what city did you move"
      - "where you are? $adverbs? live|living|based|located"
      - "what|which city|town ."
      - "your city|location ."
    asks: place
    means: [subject LIVES_IN answer]
  - say:
      - "where do|are you $adverbs? work|working|employed"
      - "who do you $adverbs? work for"
      - "what|which company|organization|organisation do|are you $adverbs? work|working|with|at|from"
      - "who is your employer"
      - "and your company|employer"
      - "what is your company"
      - "where you $adverbs? work"
      - "what|which company|employer you? are? work|with? for|at? ."
      - "your company|employer name? ."
    asks: org
    means: [subject WORKS_AT answer]
  - say:
      - "what is your job|current? role|title|job|position"
      - "what do you do for a? work|living"
      - "what do you do ."
      - "and your role|title"
      - "what do you work as"
      - "your job? role|title|occupation ."
    asks: role
    means: [subject HAS_ROLE answer]
  - say:
      - "what|which team|squad|department are|do you"
      - "what is your team|department"
      - "and your team"
      - "what|which team|squad|department ."
      - "what|which team|squad|department you are"
    asks: team
    means: [subject MEMBER_OF answer]
  - say: ["who is your $managers", "who do you report to", "who manages you"]
    asks: person
    means: [subject REPORTS_TO answer]
  - say:
      - "what|which project|projects? are|do you $adverbs? working|work on"
      - "what|which project are you on"
      - "what is your current? project"
      - "what is the project called"
    asks: project
    means: [subject WORKS_ON answer]
  - say: ["what|which * do|are you $adverbs? use|using|code+in", "what is your tech? stack"]
    asks: tech
    means: [subject USES answer]
  - say:
      - "what|which * is|does {project} use|using|written|built|run"
      - "what|which language|framework|stack is {project} in|on"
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
  - say: ["what|which * does {project} depend|rely on"]
    asks: dependency
    means: [project DEPENDS_ON answer]
  - say: ["what|which * do you dislike|hate|not+like", "anything|foods|food you dislike|hate|do+not+like"]
    asks: liking
    means: [subject DISLIKES answer]
