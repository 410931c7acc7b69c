# Names shared by every language. They are needed only where capitals do not tell: any other name is still found.
# "+" joins the words of one name.

given_names: >-
  aaron abdul abigail ada adam aditya adrian adriana afonso ahmad ahmed aisha akira alan alberto alejandro alessandra
  alex alexander alexandra alexandre alexis ali alice alicia aline alison amanda amara amelia amina amir amit amy ana
  ananya anders anderson andre andrea andreia andrew andy angela anita ann anna anne anthony anton antonio arjun arthur
  artur ashley astrid augusto barbara beatriz becky ben benjamin bernardo beth bia bianca bill bob brandon brenda breno
  brian bruna bruno caio caleb camila carl carla carlos carmen carol carolina caroline cassandra catarina catherine
  cecilia celia cesar charles charlie charlotte chen chloe chris christian christina christopher claire clara claudia
  claudio connor cristiano cristina dan dana dani daniel daniela danilo dave davi david debora deborah deepak denis
  denise dennis diana diego dimitri diogo dmitri donna douglas duarte dylan ed edson eduarda eduardo edward elaine elena
  eli eliane elias elisa elizabeth ella ellen emily emma enrique eric erica erik erin ester ethan eva evan fabiana fabio
  farah fatima felipe fernanda fernando filipa filipe fiona flavia flavio francesca francisco frank fred freya gabi
  gabriel gabriela gary george gina giovana giovanni giulia gloria goncalo grace greg greta guilherme gustavo hannah
  hans harry hassan heather heitor helen helena henrique henry hiro hiroshi hugo ian ibrahim igor imran ines irene iris
  isaac isabel isabela isabella ivan ivy jack jacob jake james jamie jan jane janet jasmine jason javier jean jeff jen
  jennifer jenny jeremy jess jessica jill jim jin jo joana joanna joao joaquim joe joel john jon jonas jonathan jordan
  jorge jose joseph josh joshua juan julia julian juliana julie julio justin kai karen karim karina kate katherine katie
  keith kelly ken kenji kevin kim kofi kyle lara larissa lars laura lauren layla lea leah leandro lee leila lena leo
  leonardo leonor leticia li liam lily lina linda lisa liz lorena louis louise luana luca lucas lucia luciana luciano
  lucy luis luisa luiz luiza luke madalena manoel manuel manuela marc marcela marcelo marcia marcio marco marcos marcus
  margaret margarida maria mariana marie marina mario mark marta martha martin mary mateo mateus matheus matilde matt
  matthew mauricio max maya megan mei mel melanie melissa mia michael michelle miguel mike milena mina miriam mohamed
  mohammed molly monica muhammad murilo nadia naomi natalia natalie natasha nate nathan neha neil nelson nia nicholas
  nick nicolas nicole nikhil nina noah nora nuno olga oliver olivia omar oscar owen pablo paolo patricia patrick paul
  paula paulo pedro pete peter phil philip pierre pooja priscila priya rachel rafa rafael rafaela rahul raj ramon raquel
  raul ravi rebecca regina renan renata renato ricardo richard rick rita rob robert roberta roberto robin rodrigo
  rogerio rohan ron rui ruth ryan sabrina sam samantha samir samuel sandra sanjay sara sarah sasha scott sean sebastian
  sergei sergio silvia simon simone sofia sonia sophia sophie stefan stella stephanie stephen steve steven susan susana
  sven tania tanya tara tariq tatiana teresa tess thais theo thiago thomas tiago tim tina tom tomas tony tyler valentina
  valeria vanessa vasco vera veronica victor victoria vikram vincent vinicius vitor vitoria viviane wagner walter wei
  wendy will william xavier yara yasmin yuki yuri zach zainab zara zoe

places: >-
  amsterdam argentina athens atlanta auckland austin australia austria bangalore bangkok barcelona bath beijing belem
  belfast belgium belo+horizonte berlin berlim bh bogota boston braga brasil brasilia brazil brussels budapest
  buenos+aires buffalo cairo california cambridge campo+grande canada cape+town chicago chile china coimbra colombia
  copenhagen cork dallas delhi denmark dubai dublin edinburgh egypt england espanha eua europa europe finland florianopolis
  florida floripa fortaleza franca france germany alemanha glasgow goiania greece helsinki hong+kong houston india
  inglaterra ireland irlanda istanbul italia italy japan japao jakarta kenya la lagos lima lisboa lisbon london londres
  long+beach los+angeles madrid manaus manchester melbourne mexico mexico+city miami milan minas minas+gerais montreal
  mumbai munich nairobi natal netherlands new+york new+york+city new+zealand nigeria norway nova+york nyc oxford paris
  philadelphia phoenix poland porto porto+alegre portugal prague reading rio rio+de+janeiro rj roma rome salvador
  san+diego san+francisco sao+paulo scotland seattle seoul sf shanghai singapore south+africa sp spain stockholm sweden
  switzerland sydney taipei texas tokyo uk usa vancouver vienna vitoria wales warsaw washington zurich

# Technologies' names that, in lower case, more often mean the everyday thing.
everyday: >-
  blender bun celery cursor dart eclipse elm excel express flask go helm illustrator linear notion obsidian oracle
  outlook pandas postman puppet safari sap sketch spark spring stripe unity yarn
