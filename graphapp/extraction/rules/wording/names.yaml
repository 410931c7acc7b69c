# Names shared by every language. They are needed only where capitals do not tell: any other name is still found.
# "+" joins the words of one name.

given_names: >-
  aaron abby abdul abel abigail ada adam adele aditya adrian adriana afonso ahmad ahmed aiden aileen aimee aisha akira
  alan alana albert alberto alec alejandro alessandra alex alexander alexandra alexandre alexis alfie alfred ali alice
  alicia aline alison alma alvaro amanda amara amber amelia amina amir amit amos amy ana ananya anders anderson andre
  andrea andreia andres andrew andy angela angelo angus anika anil anita ann anna anne annie anthony anton antonia
  antonio anya archie ari ariel arjun arnold arthur artur arun asha ashley astrid audrey augusto ava axel aya ayesha
  barbara barry bart bea beatrice beatriz becky bella ben benedict benedikt benjamin bernard bernardo bert beth betty
  bia bianca bill bjorn blake bob bobby bonnie boris brad brandon brenda brendan breno brett brian bridget brooke bruce
  bruna bruno bryan caio caleb callum calvin cameron camila camille cara carl carla carlo carlos carmen carol carolina
  caroline carrie casey cassandra cassie catarina catherine cathy cecilia cedric celeste celia celine cesar chad charles
  charlie charlotte chen chiara chidi chloe chris christian christina christopher cindy claire clara clare claudia
  claudio cleber cleo clive cody colette colin connor conor cora craig cristiano cristina cynthia cyrus daisy dalia
  damian dan dana dani daniel daniela danielle danilo danny daphne daria darius darren dave davi david dean deb debora
  deborah declan deepak denis denise dennis derek devon diana diane diego dimitri dina diogo dirk dmitri dolores dominic
  don donald donna dora doris dorothy doug douglas duarte duncan dylan ed eddie edgar edith edna edson eduarda eduardo
  edward edwin eileen elaine eleanor elena eli eliane elias elisa elise eliza elizabeth ella ellen ellie elliot eloise
  elsa elsie emeka emil emilia emilio emily emma enrique enzo eric erica erik erin ernesto esme ester esther ethan
  eugene eva evan eve evelyn everton ezra fabian fabiana fabio fabricio faisal farah farid fatima felicity felipe felix
  femi fergus fernanda fernando filipa filipe finn fiona flavia flavio fran frances francesca francis francisco francois
  frank fred frederico freya frida gabi gabriel gabriela gabriele gail gareth gary gavin gemma geoff george georgia
  gerald gerard gilberto gina giovana giovanni gisele giulia glen gloria goncalo gordon grace graham greg gregory greta
  guilherme gus gustavo gwen hakim haley halima hamza hana hank hannah hans harold harriet harry harvey hassan hazel
  heather hector heidi heitor helen helena heloisa henrik henrique henry hilda hiro hiroshi holly howard hugh hugo
  hussein ian iara ibrahim ida idris igor ilya imogen imran ina ines inga ingrid ioana irene irina iris isaac isabel
  isabela isabella isla ismael ivan ivana ivo ivy jack jackie jacob jacques jada jaime jake jamal james jamie jan
  janaina jane janet janice jared jasmine jason javier jay jean jeff jen jenna jennifer jenny jeremy jerome jerry jess
  jesse jessica jill jim jimmy jin jo joan joana joanna joanne joao joaquim jodie joe joel joey johan johanna john
  johnny jon jonah jonas jonathan jordan jorge jose joseph josh joshua josie joyce juan judith judy julia julian juliana
  julie juliet julio jun justin kai kaito kamal kara karen karim karina karl kasia kate katherine kathy katie katya kay
  kayla keira keisha keith kelly ken kenji kerry kevin khalid kieran kim kiran kirsten klaus kofi kristen kurt kwame
  kyle lais lakshmi lara larissa larry lars laura lauren layla lea leah leandro lee leila lena leo leon leona leonardo
  leonor leslie leticia lewis li lia liam lidia lila lilian lily lina linda lindsay lisa livia liz logan lois lola
  lorena lorenzo lorna lotte louis louise luana luca lucas lucia luciana luciano lucie lucy luis luisa luiz luiza luka
  lukas luke lydia lynn madalena maeve magda magnus maira malcolm malik mandy manoel manu manuel manuela mara marc
  marcela marcelo marcia marcio marco marcos marcus marek margaret margarida margot maria mariam mariana marie marilia
  marina mario marion marisa mark marlene marlon marta martha martin marvin mary mateo mateus mateusz matheus matilde
  matt matteo matthew maureen maurice mauricio max maya meera meg megan mehmet mei mel melanie melinda melissa mia micah
  michael michelle mick miguel mikael mike mila milena miles milo mina mira miranda miriam mohamed mohammad mohammed
  moira molly monica morgan muhammad murilo murray nadia nadine nancy naomi nasser natalia natalie natan natasha nate
  nathan ned neha neil nell nelson nia niamh nicholas nick nico nicolas nicole nigel nikhil nikita niko nikolai nils
  nina noah noel noemi noor nora norman nuno odile ola oleg olga oliver olivia olivier ollie omar oren orla oscar oskar
  osvaldo otavio otto owen pablo paige pam pamela paolo patrice patricia patrick paul paula pauline paulo pavel pedro
  penny percy pete peter petra phil philip phoebe pia pierre piotr pooja poppy pradeep pranav priscila priya quentin
  quinn rachael rachel rafa rafael rafaela rahul raj rajesh ralph ramesh ramon randy raquel rashid raul ravi ray raymond
  rebecca reggie regina reinaldo renan renata renato rene reza rhys ricardo richard rick riley rita rob robert roberta
  roberto robin rodney rodrigo roger rogerio rohan rohit roman ron ronaldo rory rosa rosana rosie ross rowan roy rubens
  ruby rui rupert russell ruth ryan sabrina sadie sally salma sam samantha samir samira samuel sandeep sandra sandro
  sanjay santiago sara sarah sasha saul scott sean sebastian selma serena sergei sergio seth shane shannon sharon shaun
  sheila shirley sid silvia silvio simon simone simran sinead siobhan sofia solange sonia sophia sophie soren stacy stan
  stanley stefan stella stephanie stephen steve steven stuart sue sunil sunita suresh susan susana suzanne sven sylvia
  tadeu talita tamara tania tanya tara tariq tatiana tatiane ted teresa terry tess tessa thais thalita theo theresa
  thiago thomas tiago tim timothy tina tobias toby todd tom tomas tomasz tony tracy travis trevor tristan tyler uma
  ursula valentina valeria valerie vanessa vasco vera veronica vicente vicky victor victoria vijay vikram viktor vince
  vincent vinicius vitor vitoria vivian viviane vlad vladimir wagner walter wanda warren wayne wei wellington wendell
  wendy wesley will william wilson xavier yan yara yasmin yolanda yuki yuri yusuf yvonne zach zainab zara zeca zeynep
  zoe

places: >-
  aberdeen abu+dhabi accra adelaide alabama alaska albuquerque alemanha almada amsterdam angola ankara antwerp aracaju
  argentina arizona athens atlanta auckland austin australia austria aveiro bahia baltimore bangalore bangkok barcelona
  basel bath beijing belem belfast belgium belo+horizonte bengaluru bergen berlim berlin bern bh bilbao birmingham
  blumenau bogota bologna bordeaux boston boulder braga brasil brasilia bratislava brazil brighton brisbane bristol
  brooklyn bruges brussels bucharest budapest buenos+aires buffalo cairo calgary california cambridge campinas
  campo+grande canada canberra cape+town cardiff cascais ceara charlotte chennai chicago chile china cleveland coimbra
  cologne colombia colorado copenhagen cork croatia cuiaba curitiba dallas delhi denmark denver derby detroit doha
  dresden dubai dublin dundee edinburgh edmonton egypt england espanha estonia eua europa europe evora exeter faro
  finland florence florianopolis florida floripa fortaleza franca france frankfurt funchal galway gdansk geneva germany
  ghent glasgow goiania goias gothenburg graz greece guarulhos guimaraes halifax hamburg hanoi hawaii helsinki holanda
  holland hong+kong houston hull hungary hyderabad iceland india indonesia inglaterra ireland irlanda israel istanbul
  italia italy jakarta japan japao jersey joao+pessoa johannesburg joinville juiz+de+fora karachi kenya korea krakow
  kuala+lumpur kyiv kyoto la lagos las+vegas leeds leicester leipzig leiria lille lima limerick lisboa lisbon liverpool
  ljubljana london londres londrina long+beach los+angeles luanda luxembourg lyon maceio madrid malaga malaysia malmo
  malta manaus manchester manhattan manila maputo marseille medellin melbourne memphis mexico mexico+city miami michigan
  milan milwaukee minas minas+gerais minneapolis mocambique montevideo montreal morocco moscow mumbai munich nairobi
  nantes naples nashville natal netherlands new+jersey new+orleans new+york new+york+city new+zealand newcastle nigeria
  niteroi norway norwich nottingham nova+york nyc oakland ohio olinda ontario oregon orlando osaka osasco oslo ottawa
  oxford pakistan palmas parana paris pernambuco perth peru philadelphia philippines phoenix pittsburgh plymouth poland
  portland porto porto+alegre portugal prague pune quebec queens raleigh reading recife reykjavik ribeirao+preto riga
  rio rio+de+janeiro rj roma romania rome rotterdam sacramento salt+lake+city salvador salzburg san+antonio san+diego
  san+francisco san+jose santa+catarina santiago santos sao+paulo scotland seattle seoul setubal seville sf shanghai
  sheffield singapore sintra sorocaba south+africa southampton sp spain stockholm stuttgart suica sweden switzerland
  sydney taipei tallinn tampa tel+aviv teresina texas thailand tokyo toronto toulouse tucson turin turkey uberlandia uk
  ukraine united+kingdom united+states uruguay usa utah utrecht valencia vancouver venice vienna vietnam vila+velha
  vilnius viseu vitoria wales warsaw washington wellington winnipeg york zagreb zurich

# Technologies' names that, in lower case, more often mean the everyday thing.
everyday: >-
  blender bun celery cursor dart eclipse edge elm excel express flask go helix helm illustrator linear notion obsidian
  oracle outlook pandas postman puppet safari sap sketch spark spring stripe unity yarn

# Everyday words that often end the name of a place or an organisation.
name_parts: >-
  academy air alegre alto analytics azul banco bank bay beach brasil capital care center centre city clinic co college
  consulting creek data design digital dynamics electric energy falls finance financial foods games general global
  grande group health heights high hill hills hospital hotel house industries institute insurance island lab labs lake
  law legal logistics media medical motors norte park partners press preto saúde school security seguros services
  software solutions sound springs studio studios sul systems tech technologies tecnologia university valley velho verde
  works

organizations: >-
  accenture adobe airbnb amazon apple atlassian bosch bradesco cisco dell deloitte disney facebook ford globo google ibm
  ifood ikea intel itau meta microsoft natura netflix nike nubank nvidia oracle orange petrobras philips samsung shell
  siemens sky sony spotify starbucks stripe target tesco tesla uber vale visa vivo walmart

# How the name of a piece of software ends: "billing-api". After such a prefix it is an ordinary word: "self-service".
software_parts: >-
  agent api app backend bot cache cli client core daemon db engine frontend gateway indexer infra lib pipeline proxy
  queue router scheduler sdk server service store svc sync ui web worker
adjective_prefixes: anti co cross full hard in multi non out re self
# Organisations that far more people join as users than as staff.
venues: >-
  discord facebook gmail instagram linkedin meet netflix reddit skype slack teams telegram tiktok twitter webex whatsapp
  youtube zoom
