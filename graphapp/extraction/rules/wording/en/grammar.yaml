# English grammar words. "_" joins words that are read as one wherever they stand.

traits: [inverts_questions]

endings:
  inflections: s es ed ing
  ordinary: ness ment ments tion tions sion ity ities ously ally ful less ship ships
  verbs: ing
  adjectives: ing ed ful ous able ible ive less
  roles: ologist iatrist therapist ician ographer
  gerunds: ing
  plurals: s
  # Read as a word of their own after a name: "Denver-based".
  detached: -based

# Each meaning, then its spellings.
rewrites:
  i am: i'm im iam
  i have: i've ive
  i would: i'd
  i will: i'll
  we are: we're
  we have: we've weve
  we would: we'd
  we will: we'll
  you are: you're youre
  you have: you've
  you would: you'd
  you will: you'll
  he is: he's hes
  she is: she's shes
  he would: he'd
  she would: she'd
  he will: he'll
  she will: she'll
  it is: it's its
  it will: it'll
  they are: they're theyre
  they have: they've
  that is: that's thats
  there is: there's theres
  here is: here's
  what is: what's whats
  who is: who's whos
  where is: where's wheres
  how is: how's hows
  let us: let's lets
  name is: name's
  do not: don't dont
  does not: doesn't doesnt
  did not: didn't didnt
  is not: isn't isnt ain't aint
  are not: aren't arent
  was not: wasn't wasnt
  were not: weren't werent
  have not: haven't havent
  has not: hasn't hasnt
  can not: can't cant cannot
  could not: couldn't couldnt
  will not: won't wont
  would not: wouldn't wouldnt
  should not: shouldn't shouldnt
  going to: gonna
  want to: wanna
  got to: gotta
  kind of: kinda sorta
  when: wen
  because: cause cuz coz bc cos
  you: u ya
  your: ur
  please: pls plz
  thanks: thx ty
  sorry: sry
  really: rly realy
  though: tho
  with: w
  at: "@"
  love: luv
  hate: h8
  favorite: favourite fav fave
  favorites: favourites favs faves
  using: usin useing
  working: workin
  living: livin liveing
  loving: lovin
  work: wrk
  live: liv
  the: teh
  and: adn nad n
  that would: that'd
  it would: it'd
  they would: they'd
  they will: they'll
  manager: mgr
  people: ppl

lists:
  # Who is meant.
  speaker: i
  myself: i me
  we: we
  you: you
  person_pronouns: he she
  object_pronouns: him her
  thing_pronouns: it
  they: they
  there: there
  it: it them
  user_words: user customer client
  question_subjects: they there anyone anybody someone
  relatives: which who that
  the_one: one person
  complementisers: that think believe know heard say remember_that note_that keep_in_mind not_forget_that not_forget
  pronouns: >-
    me him them us they there myself yourself himself herself itself ourselves themselves mine yours ours anyone anybody
    anything someone somebody something everyone everybody everything nobody nothing none one ones others each_other
  own: my our
  yours: your
  their: his her their
  own_nouns: >-
    favorite favorites preferred name first full manager boss supervisor employer role job stack tech editor hobbies
    hobby home
  clitics: ""

  articles: the
  indefinites: a an
  possessives: my our your his her their
  determiners: >-
    this that these those some any all every each another other such many much more most few several no either neither
    same whatever whichever lots two three four five
  counts: two three four five several few these following
  prepositions: >-
    about above across after against along among around as at before behind below beside between beyond by despite down
    during except for from in inside into like near of off on onto out outside over past per since than through
    throughout to toward towards under until up upon versus vs via with within without instead_of rather_than
  and: and & + plus as_well_as along_with
  or: or nor
  contrasts: but however though although whereas yet
  conjunctions: so because since while then or nor cause now_that given_that
  reasons: because since given_that now_that as

  # What may stand between a subject and its verb.
  auxiliaries: am is are be been have has do does 's
  negators: not never no_longer neither almost_never
  past: used_to formerly previously originally
  adverbs: >-
    absolutely actually again almost_always already also always anymore any_more apparently basically both certainly
    completely constantly currently daily deeply definitely entirely especially even exclusively extensively finally
    frequently full-time full_time fully generally genuinely happily heavily here honestly just kind_of lately largely
    literally mainly mostly much normally now nowadays officially often only part-time part_time partly personally
    presently primarily pretty_much quite rather really recently regularly remotely seriously simply solely sometimes
    still strongly super too totally truly typically usually very a_lot a_bit as_well at_all at_heart so_much very_much
    right_now these_days at_the_moment atm rn tend_to tends_to happen_to all_day every_day everyday all_the_time for_now
    of_course in_fact together alone indeed instead overall dearly actively the_most the_best ever_since for_years
    so_far secretly from_home for_good after_all on_weekends on_the_weekend on_the_weekends in_my_free_time
    in_my_spare_time in_general in_particular all

  # Mood.
  modals: >-
    can could may might must shall should will would going_to about_to got_to am_used_to was were did had almost nearly
  plans: want wants hope hoping plan planning try trying need thinking to
  wishes: want
  inverted: am is are do does did have has can could should will would was were
  do: do does did
  question_words: what where when why how who which whose whom
  requests: any anyone help please
  asking: tell_me let_me_know please_confirm please_share
  tags: right correct yes no ok okay true
  tag_padding: >-
    , — is that still this
  conditions: if unless whether in_case once when whenever until assuming provided
  suppositions: >-
    suppose supposing imagine pretend pretending hypothetically let_us_say roleplay role-play translate rephrase
    proofread what_if in_theory in_my_dreams for_the_story example_sentence write_a write_an write_me draft_a draft_an
    rewrite_this fix_the_grammar correct_this in_the_story in_my_story in_my_novel in_the_game in_the_book in_the_film
    in_the_movie my_character yeah_right
  opening_suppositions: say
  doubts: >-
    maybe perhaps possibly probably hopefully ideally wish wishes hope hoping doubt wonder wondering dreamed dreamt
    not_sure unsure not_think not_know not_true not_say not_said never_said not_mean not_like_i you_said you_say
    you_think you_keep_saying thinks thought assume assumes assumed claims claimed rumor rumour supposedly allegedly
    as_if lied they_think people_think e.g for_example for_instance not_that not_because keep_saying keeps_saying
    people_say they_say make_sure ensure check_that confirm_that verify_that forget_that
  records: >-
    it form profile system site website app page error record records account invoice label screen cv resume linkedin
  record_verbs: says said shows showed showing saying states lists reads
  reminders: remember_that note_that keep_in_mind not_forget_that not_forget
  future: >-
    tomorrow soon someday eventually one_day some_day next_week next_month next_year next_quarter next_summer
    next_spring next_fall next_monday in_the_future starting
  bygone: >-
    until back_then at_the_time as_a_kid as_a_child in_the_past at_my_last at_my_old at_my_previous growing_up
  retractions: jk just_kidding only_joking just_joking kidding said_no_one
  narrowing: >-
    much often daily every_day a_lot on_weekends on_the_weekend on_the_weekends in_my_free_time in_my_spare_time
  changes: anymore any_more no_longer now nowadays these_days stopped quit dropped ditched lately used_to

  times: >-
    today tonight yesterday ago last earlier later next monday tuesday wednesday thursday friday saturday sunday january
    february march april june july august september october november december last_week last_month last_year last_night
    this_week this_month this_year this_quarter this_morning this_sprint
  weekdays: mondays tuesdays wednesdays thursdays fridays saturdays sundays
  occasions: early late today tonight yesterday now this_morning at around on before after call meeting
  units: years year months month weeks week days day hours hour times yrs
  job_words: job jobs career employer
  tenures: >-
    these_days nowadays year years yrs month months weeks decade ages last_year january february
    march april june july august september october november december
  greetings: hi hey hello hiya thanks thank_you dear yo bye congrats wow
  interjections: >-
    hi hey hello hiya yo howdy bye thanks thank_you please sorry oh ah wow well ok okay alright anyway anyways btw fyi
    fwiw tbh imo imho ngl lol lmao haha hahaha omg ugh hmm um uh yeah yep yup yes nope nah sure cheers by_the_way
    good_morning good_afternoon good_evening for_context for_the_record to_be_honest ps etc idk right_so correction
    hooray yay turns_out
  hesitations: oh ah um uh hmm well actually ,
  fillers: um uh uhm umm er erm let_me_think you_know
  acronyms: it us
  "yes": yes yeah yep yup yea correct exactly indeed absolutely definitely that_is_right that_is_correct sure_do
  "no": no nope nah not_anymore
  answer_padding: >-
    , — in at on for with to it is i am mostly mainly just usually currently definitely actually now that would be we
    are
  first_choice: former first
  last_choice: latter second last

  # Verbs. A name ends before one.
  verbs: >-
    use uses using used live lives living lived love loves loved like likes liked hate hates hated prefer prefers
    preferred enjoy enjoys enjoyed dislike dislikes adore adores detest detests despise despises loathe loathes own owns
    owned depend depends rely relies works worked moved joined left quit switched migrated relocated written built based
    maintains maintained manages managed belongs belong called named go goes went gone get gets got make makes made keep
    keeps kept need needs needed want wants wanted know knows knew think thinks seem seems seemed feel feels felt look
    looks sound sounds take takes took give gives gave come comes came see saw tell ask asked let help helps helped find
    found try tried trying broke broken crashed crashes fails failed stopped started became becomes means brings puts
    shows rocks sucks resides supervises handles swears requires
  # Verbs that are nouns too.
  noun_verbs: work working report reports reporting runs leads
  speech_verbs: wrote writes said says told replied posted messaged texted emailed commented mentioned asked goes
  writings: email message note bio profile comment
  senders: from
  plain_verbs: >-
    am are have do work live love like hate prefer enjoy dislike adore detest despise loathe use own depend rely report
    run maintain manage lead belong build write code develop program reside
  third_person_verbs: >-
    is has does was works lives loves likes hates prefers enjoys dislikes adores detests despises loathes uses owns
    depends relies reports runs maintains manages leads belongs builds writes codes develops resides makes sounds seems
    feels means helps gives supervises handles swears needs requires looks
  unsaid_verbs: >-
    is has does works lives loves likes hates prefers enjoys dislikes adores detests uses owns reports maintains manages
    leads codes develops resides writes
  # With no subject, these are said of the speaker.
  speaker_verbs: >-
    am been work working live living based love prefer hate dislike can moved relocated joined left quit switched
    migrated used_to report reporting started stopped big huge fan got ditched dropped promoted hired loving
  commands: use run build write code lead manage maintain like enjoy call
  # Words that are put right when mistyped.
  repaired: >-
    work works working live lives living prefer prefers using uses love loves hate hates like likes enjoy depends
    written reports moved project manager engineer developer currently favorite team name dislike switched migrated
    joined report stand depend owns company designer analyst use

  # Around names.
  called: called named codenamed
  honorifics: dr mr mrs ms prof
  name_openers: são
  purposes: for at on in as
  praise: amazing awesome good great
  name_connectors: van der von de del di bin al upon
  capital_connectors: of & da do dos das la le upon
  kind_connectors: ""
  role_connectors: of
  liking_connectors: of about
  topics: about
  repeated_prepositions: on of in
  name_padding: new current main internal direct line all-time absolute whole
  role_padding: new current proud full-time part-time professional also now still
  role_prefixes: ""
  technology_padding: both mostly mainly just only plain pure also primarily a_bit of
  place_padding: downtown central sunny rainy beautiful
  list_padding: also sometimes especially even some occasionally mostly
  after_items: for at on in with as to
  after_likings: >-
    over to than for instead_of rather_than as since better best more fan lover enthusiast addict nerd buff junkie
  companions: with
  before_people: with met meet ask asked ping call called about on to from add invite cc tell email introduce
  before_nouns: ""
  before_likings: no without skip
  before_partners: with met
  before_places: in near
  before_organizations: at for from by using
  leading_kinds: project team squad
  project_words: >-
    project service app application api platform system repo repository codebase microservice backend frontend pipeline
    product module library dashboard site website tool bot thing gateway sdk cli plugin portal
  technology_words: database db framework library language editor tool cluster stack ide sdk
  team_words: team squad department dept guild tribe
  organization_words: company startup firm agency business nonprofit
  businesses: bakery bar cafe clinic consultancy gym practice restaurant salon shop store studio
  managers: manager boss supervisor team+lead lead team+leader line+manager engineering+manager
  owners: owner maintainer
  fields: >-
    accounting design finance hr marketing payroll research sales security support engineering operations ops product
    legal procurement recruiting qa
