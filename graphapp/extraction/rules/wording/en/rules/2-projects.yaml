# Projects

statements:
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
      - "split|splits my|his|her time between two|three|four projects ,|:|— {project}"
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
      - "handed|handing|passed|transferred {project!} over|off? to {owner:party}"
      - "handed|handing over|off {project!} to {owner:party}"
    subject: group
    means: [not subject OWNS project, owner OWNS project]
  - say:
      - "took|take|takes|taken|taking over|ownership+of {project} from {old:party}"
      - "took|take|takes|taken|taking {project} over from {old:party}"
      - "took|take|takes|taken|taking over from {old:party} on {project!}"
      - "inherited {project!} from {old:party}"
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
  - say:
      - "took|taken over {project!}"
      - "take|takes|taking over {project:introduced}"
      - "take|takes|taking over {project:coined}"
      - "took|taken {project} over"
      - "own|owns {project} now"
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
  - say:
      - "the project|app|service|product that? i work|am+working $adverbs? on $adverbs? is called? {project}"
      - "the project|app|service|product that? i am $adverbs? building|on|working+on is called? {project}"
    subject: none
    means: [subject WORKS_ON project]
  - say:
      - "they|my+boss|my+manager put|moved|assigned me on|to|onto {project:introduced}"
      - "they put me on {project:thing}"
    subject: none
    means: [subject WORKS_ON project]
  - say: ["own|owns and maintain|maintains|run|runs|operate|operates {project}"]
    subject: group
    means: [subject OWNS project]
  - say: ["currently|now building|developing|maintaining {project!}"]
    subject: none
    means: [subject WORKS_ON project]
