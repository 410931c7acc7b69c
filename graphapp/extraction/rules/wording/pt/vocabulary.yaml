# Portuguese words that are not names; `../en/vocabulary.yaml` says what the lists are for.

vague: >-
  coisa ideia jeito forma tempo parte tipo momento chance oportunidade sensação fato ponto lugar foto imagem
  história experiência processo resultado vida mundo dia semana mês ano pergunta dúvida problema resposta sugestão
  sugestões opção opções conselho dica plano meta esforço apoio energia atitude mensagem notícia versão resto caso motivo
  situação assunto detalhe diferença mudança desafio exemplo sorte tarefa chamado bug erro negócio troço primeiro
  primeira segundo segunda pouco monte vez

describable: respostas mensagens exemplos histórias perguntas mensagem

people: >-
  amiga amigo amigos avó avô bebê cara chefe cliente clientes colega colegas criança esposa esposo família filha filho
  filhos galera gente homem irmã irmão irmãos mana mano marido moça moço mulher mãe namorada namorado noiva noivo pai
  pais pessoa pessoal pessoas prima primo rapaz sobrinha sobrinho sogra sogro sócia sócio tia tio usuária usuário
  vizinha vizinho

adjectives: >-
  alérgica alérgico americana americano assim ausente baiana baiano boa bom bonita bonito brasileira brasileiro cansada
  cansado capaz carioca casada casado católica católico certa certo chata chato claras claros confusa confuso curtas
  curtos detalhadas detalhados difícil diretas diretos errada errado espanhol evangélica evangélico exigente feliz fácil
  fã gaúcha gaúcho gente-boa grande grata grato grossa grosso importante incrível inglês inteira inteiro legal lenta
  lento linda lindo longe louca louco melhor mineira mineiro nova novo objetivas ocupada ocupado paulista pequena
  pequeno perdida perdido pior portuguesa português principal pronta pronto própria próprio péssima péssimo ruim rápida
  rápidas rápido rápidos simples solteira solteiro sozinha sozinho triste vegana vegano vegetariana vegetariano velha
  velho ótima ótimo

light_verbs: >-
  fazer ver ouvir saber ficar poder dar falar dizer pensar passar receber conversar ajudar deixar pedir perguntar
  esperar incomodar achar sentir tentar

roles: >-
  administrador administradora advogada advogado agente agrônoma agrônomo analista arquiteta arquiteto arquivista
  artista assessor assessora assistente atendente ator atriz auditor auditora autônoma autônomo auxiliar açougueiro
  bancária bancário barbeiro barista bibliotecária bibliotecário bióloga biólogo bombeiro cabeleireira cabeleireiro
  caminhoneiro cantor cantora ceo cfo chef cientista cirurgiã cirurgião cofundador cofundadora comerciante comprador
  compradora confeiteira confeiteiro consultor consultora contabilista contador contadora coo coordenador coordenadora
  corretor corretora costureira costureiro cozinheira cozinheiro cto cuidador cuidadora dba dentista desenhista
  desenvolvedor desenvolvedora designer dev developer diarista diretor diretora economista editor editora eletricista
  empreendedor empreendedora empresária empresário encanador enfermeira enfermeiro engenheira engenheiro engineer
  entregador entregadora escritor escritora especialista estagiária estagiário esteticista estudante executiva executivo
  farmacêutica farmacêutico fisioterapeuta fonoaudióloga fotógrafa fotógrafo freelancer fundador fundadora garçom
  garçonete gerente gestor gestora head ilustrador ilustradora instrutor instrutora jardineiro jornalista juiz juíza
  lead líder manager manicure marceneiro master mecânica mecânico motorista médica médico músico nutricionista operador
  operadora owner padeiro pedagoga pedagogo pediatra pedreiro pesquisador pesquisadora piloto pintor pm po policial
  presidente produtor produtora professor professora programador programadora promotor promotora psicóloga psicólogo
  psiquiatra publicitária publicitário qa recepcionista recrutador recrutadora redator redatora representante scientist
  secretária secretário servidora sre supervisor supervisora sócio-fundador taxista terapeuta tester tradutor tradutora
  trainee técnica técnico vendedor vendedora veterinária veterinário vigilante

not_roles: >-
  antiga antigo aposentada aposentado aspirante boa bom ex futura futuro péssima péssimo ruim ótima ótimo

common: >-
  acesso aluguel ambiente amor andar anônimo apartamento aplicativo app apto arquivo arrumar arte artigo atenção atraso
  aula bairro banco base bicicleta bloco cabeça cadastro café calma cama caminho campo caneta capital capítulo carro
  cartão casa celular centro chuva cidade clima comida computador condomínio conta contexto conteúdo contrato coração
  corpo correria corrigir criar crédito cuidado curso custo código dado demanda depende dinheiro documento e-mail email
  emprego empresa engenharia entrega equipe escola escritório esperança estado estoque estrada estudo etapa exterior
  faculdade fase fazenda feriado fila fim financeiro folga força frente função futuro fábrica fé férias governo home
  hora horário hospital hotel humor indústria interior internet janela jogo lado lei link lista livro local loja lote
  luz lápis madrugada manhã marketing medo meio melhorar mercado mesa metrô máquina mão música noite nome nota notebook
  nuvem número obra office ordem orçamento papel passo paz país pedido planilha plantão política porta praia prazo
  pressa preço produto produção programa projeto prova prática prédio pular página pé quadra qualidade rede região
  relatório remédio resolver restaurante reunião rh rotina roupa roça rua sala saúde segredo senha serviço setor sistema
  site sol sonho sucesso suporte sítio tela telefone terminar tese teste texto time torre trânsito turno universidade
  valor venda verdade viagem vontade zona água área óculos ônibus

pastimes: cerâmica corrida crochê dança fotografia futebol ioga natação pilates violão xadrez

bare_roles: head líder master owner

belongings: cachorro carro gato

transitives: assistir criar praticar usar visitar

chiefs: ceo cfo cofundador cofundadora cto fundador fundadora presidente

specialists: especialista tecnóloga tecnólogo técnica técnico

domains: apoio chamados fotos mensagens tarefas

compounds: arroz_com_feijão arroz_e_feijão preto_e_branco romeu_e_julieta

languages: espanhol inglês português

genres: aventura ação comédia drama fantasia ficção romance suspense terror

genre_heads: filmes jogos livros séries
