# Technologies

statements:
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
      - "rely|relies on {tech:tool} for"
      - "am|is $adverbs? a|an heavy|big|longtime|long-time|daily|happy|power? {tech:tool} user"
      - "been doing {tech!} for|since"
      - "write|writes|code|build everything|it+all in|with {tech!}"
      - "track|keep|manage|do|store everything in|on|with {tech:tool}"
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
      - "is|'s a|an {tech!} based $project_words"
      - "is {tech!} based"
      - "was? built|written|made|developed by * in|with|using {tech!}"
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
  - say: ["is used by|in {project:introduced}", "is used by|in {project:thing}", "powers {project!}"]
    subject: tech
    means: [project USES subject]
  - say: ["run|host|deploy {tech!} on|in|to {host:tech!}"]
    subject: group
    means: [subject USES tech, subject USES host]
  - say: ["run|host|deploy {project!} on|in|to {tech!}"]
    subject: group
    means: [project USES tech]
  - say: ["use|uses and love|loves|like|likes {tech}"]
    means: [subject USES tech, subject PREFERS tech]
