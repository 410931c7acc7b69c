# Portuguese words that are not names; `../en/vocabulary.yaml` says what the lists are for.

vague: >-
  coisa ideia jeito forma tempo parte tipo momento chance oportunidade sensação fato ponto lugar foto imagem
  história experiência processo resultado vida mundo dia semana mês ano pergunta dúvida problema resposta sugestão
  sugestões opção opções conselho dica plano meta esforço apoio energia atitude mensagem notícia versão resto caso motivo
  situação assunto detalhe diferença mudança desafio exemplo sorte tarefa chamado bug erro negócio troço primeiro
  primeira segundo segunda pouco monte vez

describable: respostas mensagens exemplos histórias perguntas

people: >-
  amiga amigo amigos avó avô bebê cara chefe cliente clientes colega colegas criança esposa esposo família filha filho
  filhos galera gente homem irmã irmão irmãos mana mano marido moça moço mulher mãe namorada namorado noiva noivo pai
  pais pessoa pessoal pessoas prima primo rapaz sobrinha sobrinho sogra sogro sócia sócio tia tio usuária usuário
  vizinha vizinho

adjectives: >-
  alérgica alérgico americana americano assim ausente baiana baiano boa bom bonita bonito brasileira brasileiro cansada
  cansado capaz carioca casada casado católica católico certa certo chata chato confusa confuso difícil errada errado
  espanhol evangélica evangélico exigente feliz fácil fã gaúcha gaúcho gente-boa grande grata grato grossa grosso
  importante incrível inglês inteira inteiro legal lenta lento linda lindo longe louca louco melhor mineira mineiro nova
  novo ocupada ocupado paulista pequena pequeno perdida perdido pior portuguesa português principal pronta pronto
  própria próprio péssima péssimo ruim rápida rápido simples solteira solteiro sozinha sozinho triste vegana vegano
  vegetariana vegetariano velha velho ótima ótimo

light_verbs: >-
  fazer ver ouvir saber ficar poder dar falar dizer pensar passar receber conversar ajudar deixar pedir perguntar
  esperar incomodar achar sentir tentar

roles: >-
  administrador administradora advogado advogada agente agrônomo agrônoma analista arquiteto arquiteta artista assessor
  assessora assistente atendente ator atriz auditor auditora auxiliar bancário bancária barbeiro bibliotecário
  bibliotecária biólogo bióloga bombeiro cabeleireiro cabeleireira ceo cfo chef cientista cirurgião cirurgiã cofundador
  cofundadora comprador compradora consultor consultora contador contadora contabilista coo coordenador coordenadora
  corretor corretora cozinheiro cozinheira cto dba dentista desenvolvedor desenvolvedora designer dev diretor diretora
  economista editor editora eletricista empreendedor empreendedora empresário empresária enfermeiro enfermeira
  engenheiro engenheira escritor escritora especialista estagiário estagiária estudante executivo executiva farmacêutico
  farmacêutica fisioterapeuta fotógrafo fotógrafa freelancer fundador fundadora garçom gerente gestor gestora head
  ilustrador ilustradora instrutor instrutora jornalista juiz juíza lead líder manager master mecânico mecânica médico
  médica motorista músico nutricionista operador operadora owner padeiro pedagogo pedagoga pedreiro pesquisador
  pesquisadora piloto pm po policial presidente produtor produtora professor professora programador programadora
  psicólogo psicóloga psiquiatra publicitário publicitária qa recepcionista recrutador recrutadora redator redatora
  representante secretário secretária sre supervisor supervisora técnico técnica terapeuta tradutor tradutora trainee
  vendedor vendedora veterinário veterinária engineer developer scientist

not_roles: ex futuro futura aspirante aposentado aposentada péssimo péssima bom boa ótimo ótima ruim

common: >-
  acesso aluguel ambiente amor anônimo apartamento aplicativo app arquivo arrumar arte artigo atenção atraso aula bairro
  banco base bicicleta cabeça cadastro café calma cama caminho campo caneta capital carro cartão casa celular centro
  chuva cidade clima comida computador condomínio conta contexto conteúdo contrato coração corpo correria corrigir criar
  crédito cuidado curso custo código dado demanda depende dinheiro documento e-mail email emprego empresa engenharia
  entrega equipe escola escritório esperança estado estoque estrada estudo exterior faculdade fase fazenda feriado fila
  fim financeiro folga força frente função futuro fábrica fé férias governo home hora horário hospital hotel humor
  indústria interior internet janela jogo lado lei link lista livro local loja luz lápis madrugada manhã marketing medo
  meio melhorar mercado mesa metrô máquina mão música noite nome nota notebook nuvem número obra office ordem orçamento
  papel paz país pedido planilha plantão política porta praia prazo pressa preço produto produção programa projeto prova
  prática prédio pular página pé qualidade rede região relatório remédio resolver restaurante reunião rh rotina roupa
  roça rua sala saúde segredo senha serviço setor sistema site sol sonho sucesso suporte sítio tela telefone terminar
  tese teste texto time trânsito turno universidade valor venda verdade viagem vontade zona água área óculos ônibus
