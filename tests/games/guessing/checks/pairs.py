"""Model-labelled pairs of clues and of answers. "=" marks a repeat, and "/" none."""

CLUES = """
I am the tallest animal on land. = I'm the tallest land animal.
I was invented in China. = The Chinese invented me.
Van Gogh painted me. = I was painted by Van Gogh.
I have eight arms. = I have got eight arms.
I live in the desert. = I usually live in deserts.
I won two Nobel Prizes. = I won the Nobel Prize twice.
I am made of marble. = I am made from white marble.
I flow through ten countries. = I flow through 10 countries.
Children love to play with me. = Children love playing with me.
I lie in the Mediterranean. = I lie in the Mediteranean.
My favourite colour was blue. = Blue was my favorite color.
I can't fly. = I cannot fly.
I am very large. = I am huge.
I wrote nine symphonies. = I composed nine symphonies.
I sleep through the winter. = I sleep through the whole winter.
In 1969 I walked on the Moon. = I walked on the Moon in 1969.
You find me in every kitchen. = You will find me in every kitchen.
I have black and white stripes. = I have white and black stripes.
I hunt at night. = At night I go hunting.
Millions visit me each year. = Millions of people visit me every year.
I was born in 1879. / I died in 1955.
I was born in 1879. / I was married in 1879.
I border Austria. / I border Australia.
I eat insects. / Insects eat me.
I can swim. / I cannot swim.
I have four legs. / I have four stomachs.
My mother was a teacher. / My father was a teacher.
I was a famous composer. / My son was a famous composer.
I lie north of the equator. / I lie south of the equator.
I am bigger than a horse. / I am bigger than a house.
I was built before the war. / I was built after the war.
I have been to Iceland. / I have been to Ireland.
I am rich in vitamin A. / I am rich in vitamin C.
I won the cup in 1958. / I won the cup in 1962.
I am red. / I am red inside and green outside.
I am used in cooking. / I am rarely used in cooking.
I sailed to India. / I sailed from India.
I am a kind of plant. / I am a kind of planet.
I won the election. / I almost won the election.
I served Henry VII. / I served Henry VIII.
Ich wurde in Salzburg geboren. = Geboren bin ich in Salzburg.
Ich habe einen langen Hals. = Ich habe einen sehr langen Hals.
Ich lebe in der Wüste. = Ich lebe meistens in Wüsten.
Ich kann nicht fliegen. = Fliegen kann ich nicht.
Goethe hat mich geschrieben. = Ich wurde von Goethe geschrieben.
Ich bin aus Holz. = Ich bestehe aus Holz.
Ich starb 1791 in Wien. = Ich starb im Jahr 1791 in Wien.
Ich starb in Paris. = Ich bin in Paris gestorben.
Man findet mich in jeder Küche. = In jeder Küche findet man mich.
Ich habe schwarze Streifen. = Meine Streifen sind schwarz.
Ich fließe durch München. = Ich fliesse durch Muenchen.
Kinder spielen gern mit mir. = Kinder spielen gerne mit mir.
Ich bin riesig. = Ich bin sehr groß.
Ich jage in der Nacht. = Ich jage nachts.
Ich stehe in der Bibliothek. = Ich stehe in der Bibliotek.
Ich wurde 1879 geboren. / Ich starb 1955.
Ich fresse Mäuse. / Mäuse fressen mich.
Ich habe Flügel. / Ich habe keine Flügel.
Mein Vater war Maler. / Mein Bruder war Maler.
Ich war König von Preußen. / Mein Onkel war König von Preußen.
Ich grenze an die Slowakei. / Ich grenze an Slowenien.
Ich lebe im Süßwasser. / Ich lebe im Salzwasser.
Ich habe sechs Beine. / Ich habe acht Beine.
Ich wurde vor dem Krieg gebaut. / Ich wurde nach dem Krieg gebaut.
Ich bin größer als eine Maus. / Ich bin größer als ein Haus.
Ich bin im Sommer weiß. / Ich bin im Winter weiß.
Ich war in Irland. / Ich war in Island.
Ich bin für Hunde gefährlich. / Ich bin für Hunde ungefährlich.
Ich werde roh gegessen. / Ich werde selten roh gegessen.
Ich lebe auf dem Wasser. / Ich lebe unter dem Wasser.
"""

ENGLISH_ANSWERS = """
Eiffel Tower = Eiffeltower
Strawberry = Strawberries
Tchaikovsky = Tchaikowsky
Wolfgang Amadeus Mozart = Mozart
Doughnut = Donut
Mississippi = Missisippi
Volcano = Volcanoes
Mount Everest = Mt Everest
Aluminium = Aluminum
John F. Kennedy = John Kennedy
Austria / Australia
Iceland / Ireland
Niger / Nigeria
Henry VII / Henry VIII
Apollo 11 / Apollo 13
Marie Curie / Pierre Curie
North Korea / South Korea
Desert / Dessert
Mercury (planet) / Mercury (element)
Colombia / Columbia
"""

GERMAN_ANSWERS = """
Kleopatra = Cleopatra
Delfin = Delphin
Düsseldorf = Duesseldorf
Kartoffel = Kartoffeln
Banane = Bananen
Johann Wolfgang von Goethe = Goethe
Eiffelturm = Eiffel-Turm
Apfel = Äpfelchen
Portemonnaie = Portmonee
Schifffahrt = Schiffahrt
Slowakei / Slowenien
Eis / Eisen
Kirche / Kirsche
Ludwig XIV. / Ludwig XVI.
Thomas Mann / Heinrich Mann
Irland / Island
Hamburg / Hamburger
Nordsee / Ostsee
Schwein / Schweiz
Kuchen / Küche
"""
