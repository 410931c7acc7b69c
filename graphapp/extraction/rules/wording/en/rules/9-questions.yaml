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
  - say:
      - "what|which * do|are you $adverbs? use|using|code+in"
      - "what is your tech? stack"
      - "what|which browser|os|phone|platform|database|editor|operating+system are you on|running"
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
  - say: ["who owns {project}"]
    asks: named_team
    means: [answer OWNS project]
