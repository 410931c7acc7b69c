# English words that are not names. Plurals and verb endings are understood.

# Too empty to be liked, or to end a name.
vague: >-
  advice answer attitude bit bug case challenge chance change day detail difference effort energy enthusiasm entire
  error example experience fact feature feel feeling first fix former goal guess help idea issue job journey kind latter
  life look lot luck matter memories memory message moment month news one opportunity option other part passion photo
  pic picture place plan point positivity post problem process progress question reason reply response rest result right
  second self shot sight situation smell sort sound spirit spot story stuff suggestion support task theme thing thought
  ticket time tip topic type update version vibe view way week whole world wrong year

# Vague alone, but not with a word that describes them: "short answers".
describable: answers replies responses messages examples stories updates questions suggestions theme

people: >-
  aunt baby boss boyfriend bro brother buddy child children client co-worker colleague colleagues cousin coworker
  customer customers dad daughter dude ex fam family father fiance fiancee flatmate folks friend friends girl girlfriend
  grandfather grandma grandmother grandpa guy guys husband kid kids lady landlord man mate mom mother mum neighbor
  neighbour nephew niece pal parent parents partner people person roommate sibling sister son spouse teammate teammates
  uncle user users wife woman

adjectives: >-
  able absent afraid african alive amazing american angry annoyed arabic asian atheist australian available awake aware
  away awesome awful back bad beautiful best better big black blank bored boring brazilian brilliant british buddhist
  busy calm canadian catholic certain cheap chinese classic classical clean clear close cold confident confused
  contemporary cool crazy curious cute different difficult done dutch easy empty english european excited exciting
  existing fair fantastic far fast favorite fine free french fresh full fun funny gay german glad good gorgeous grateful
  great greek grumpy happy hard high hindu home hot huge hungry important impressed incorrect incredible indian
  interested interesting invalid irish italian japanese jewish keen kind korean large late latina latino legacy little
  lonely long lost lovely low lucky mad main married mean mexican modern muslim nervous new nice nigerian offline old
  online open own perfect personal pleased polish portuguese positive pregnant pretty private proud public quick ready
  real rude russian sad safe scared scottish serious short sick similar simple single slow small spanish special stoked
  straight strict strong stuck stupid supportive swedish sweet swiss terrible thankful thrilled tired toxic traditional
  trans turkish unable unavailable unfair unhappy upset useful vegan vegetarian weird welsh white whole wonderful
  worried worse worst young

# Gerunds that say nothing without what follows them.
light_verbs: >-
  asking being bringing capturing chatting checking coming connecting curling doing escaping expressing feeling finding
  getting giving going hanging having hearing helping holding improving keeping knowing looking making meeting putting
  saying seeing sharing showing sinking spending taking talking telling thinking trying using waiting

roles: >-
  accountant actor actress actuary admin administrator adviser advisor advocate agent anaesthetist analyst anesthetist
  animator anthropologist appraiser apprentice architect archivist artist assistant associate astronomer attendant
  attorney auditor author baker banker barber barista barrister bartender biologist bookkeeper bricklayer broker builder
  butcher buyer captain caregiver carer carpenter cashier ceo cfo chef chemist chief chiropractor choreographer cio ciso
  cleaner clerk clinician cmo co-founder coach cofounder composer concierge conductor consultant contractor controller
  coo cook coordinator copywriter counsel counsellor counselor courier cpo cto curator dancer dba dean decorator dentist
  designer detective dev developer dietitian diplomat director dispatcher doctor driver economist editor educator
  electrician engineer entrepreneur evangelist executive farmer filmmaker firefighter florist founder freelancer
  fundraiser gardener geologist gp groomer hairdresser handyman head headteacher historian housekeeper hygienist
  illustrator inspector instructor intern interpreter investor janitor jeweller journalist judge landscaper lawyer lead
  leader lecturer librarian lifeguard locksmith machinist maintainer manager marketeer marketer master mathematician
  mechanic midwife musician nanny notary nurse nutritionist officer operator optician optometrist organizer owner
  painter paralegal paramedic pastor pathologist pediatrician pharmacist photographer physician physicist physio
  physiotherapist pilot planner plasterer plumber pm po postdoc postman potter president principal producer professor
  programmer psychiatrist psychologist publisher qa radiologist ranger realtor receptionist recruiter rep reporter
  representative researcher resident roofer sailor salesman salesperson scientist secretary servant singer soldier
  solicitor sommelier specialist sre statistician steward strategist student stylist superintendent supervisor surgeon
  surveyor swe sysadmin tailor teacher technician tester therapist tpm trader trainee trainer translator treasurer
  trucker tutor underwriter vet veterinarian videographer vp waiter waitress welder worker writer

not_roles: >-
  amazing aspiring awful bad beginner best better big ex fan fast former future good great guest hard huge last late
  lousy member mess natural newbie old patient previous proud quick real regular retired shopper slow status subscriber
  terrible tier visitor wannabe worst

common: >-
  abroad access account accounting action activity actual add address age agree air airport allow amount analysis animal
  annual anonymous answer anywhere apartment app appear apply approach area art article assignment attention audience
  autopilot average balance bank bar base basement basic bath beach bed begin behalf believe bike bill birthday block
  board body book box brain break breakfast bring browser brush budget build building bus business buy cafe call camera
  campus car card care career cash cat catch cause center centre chaos chapter charge chat check choice choose church
  circle city class classroom clay client clothes cloud club code coffee collect college color colour comfort commission
  common community company complete computer concern condition confidence confusion connect constant contact content
  context continue contract control conversation cook cost count country countryside couple course cover craft create
  credit culture current cut daily dance dark data date deadline deal debt debug decide default delivery demand demo
  denial deploy design desk desktop develop device diet digital dinner direct discuss doc document dog door dorm doubt
  downtown draft draw dream drink drive dunno east eat edit education effect elsewhere email emotion end engine
  engineering enter environment equipment essay evening event everywhere exam exercise expect explain explore extra eye
  face factory faith fall farm fashion fear feedback field fight figure file fill film final finance finish fire fitness
  fix flat floor flower focus follow food foot force forest form freedom friendship front fund future game garage garden
  gate gear general gift glass global government ground group grow growth gym habit hair half hall hand happen harmony
  head health heart heaven hell history hobby hold holiday homework honesty hope hospital hotel hour house housing hr
  humor humour image improve include income industry info information input install instinct insurance interest internet
  interview invoice island item journal joy key keyboard kindness kitchen knowledge lab land lane language laptop laugh
  law lead learn leave legal lesson letter level library light limbo line link list listen load local location log logic
  login lose lunch machine mail manage manner manual map market marketing material meal mean measure media medicine
  meditation meet meeting memory mental menu method middle mind minute mistake mobile mode model money monthly mood
  morning mountain mouse move movie music name nature nearby neighborhood neighbourhood network nevermind night noise
  normal north note novel nowhere number offer office oil order outdoor overseas page pain paint paper park party pass
  password patience pay payment peace pen pencil performance pet phase phone photography physical piece plant play poem
  poetry policy pool poverty power practice premium prepare present pressure previous price print priority private pro
  prod product production program project proposal public purpose push put quality rain reach read reality receive
  recent recipe record refactor region regular release remember remote remove rent repair report request research reset
  resource restaurant resume retail return review ride risk road role room routine rule run safety sale save scale
  schedule school science screen script sea search season secret section security sell send sense server service session
  set setting setup share shift shop show side sign silence sin sing site size skill skip sleep slide social society
  software solution solve somewhere song soul source south space speak speed spend sport spreadsheet staff stage staging
  stand standard start startup state status stay step stop store strategy street strength stress structure student
  studio study style subject suburb success suite summer sun sunshine system table tablet talk tea teach team tech
  technique technology template term terminal test text theme theory therapy thesis timing tool top total touch town
  track trade traffic train travel tree trip trouble trust truth turn undecided understand unit university unknown
  upgrade usual vacation value van various video view village virtual visit voice volume wait walk wall warehouse watch
  water weather web website weekday weekend weight west whatever wifi win window winter wood word work workout workshop
  worry write yoga zone

# What one takes up, other than words that end as gerunds do.
pastimes: >-
  art badminton ballet baseball basketball cello ceramics chess clarinet cricket crochet dance drums fitness flute
  football games golf guitar hockey jazz karate meditation music photography piano pilates poetry pottery rugby
  saxophone soccer squash tennis trumpet ukulele violin volleyball yoga

# No job title without a word that says of what.
bare_roles: chief head maintainer master owner resident servant

# A "dog owner" has no job by it, though a "dog trainer" has.
belongings: car cat dog home pet

# Activities that say nothing alone, but do with an object: "playing chess".
transitives: building creating discovering playing practicing practising visiting watching

# Titles that "of" joins to an organisation.
chiefs: ceo cfo cio ciso cmo co-founder cofounder coo cpo cto founder president chief

# Titles that take their field after a preposition, as in Portuguese "técnica em enfermagem".
specialists: ""

# Vague alone, but the name of a team or a service when it is called one: "the support team".
domains: job jobs message messages photo photos support task tasks ticket tickets

# One thing, though it reads as a list.
compounds: >-
  big_data black_and_white dungeons_and_dragons fish_and_chips gin_and_tonic live_music mac_and_cheese patient_care
  peanut_butter_and_jelly real_estate rock_and_roll salt_and_vinegar sweet_and_sour

languages: >-
  arabic chinese dutch english french german greek italian japanese korean polish portuguese russian spanish swedish
  turkish

# A genre shares the head of its list: "horror and comedy films" are two kinds of film.
genres: action adventure comedy crime drama fantasy horror mystery romance sci-fi thriller

genre_heads: books films games movies novels series shows stories
