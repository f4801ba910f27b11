‹## One of each thing that the language can say. DocComment›
‹book Keyword› ‹tour Book› ‹"A tour" Text›
‹use Keyword› ‹std.d20 Book›
‹use Keyword› ‹"tiny.rules" Text›  ‹# a file beside this one Comment›
‹levels Keyword› ‹1 Number›‹.. Operator›‹20 Number›

‹kind Keyword› ‹size TypeName› ‹= Operator› ‹Tiny Entry› ‹| Bar› ‹Small Entry›
‹kind Keyword› ‹weapon TypeName› ‹is Word› ‹item TypeName› {
  ‹option Keyword› runes: [‹rune TypeName›] ‹= Operator› []
  damage ‹"Damage" Text›: ‹Dice TypeName›?
  attack ‹+= Operator› ‹1 Number› ‹as Word› ‹Morale Entry› ‹when Conditional› ‹not Word› prone
}
‹spell Kind› ‹Fira Entry› ‹"Fira!" Text› { level ‹= Operator› ‹4 Number›; damage ‹= Operator› ‹7d6 Dice› ‹+ Operator› ‹7 Number› }
‹rule Keyword› ‹Gravity Entry› {
  ‹for Word› w ‹in Word› ‹all Call›(weapon) ‹if Conditional› w.heavy { ‹cap Keyword› w.attack ‹at Keyword› ‹5 Number› }
  ‹raise Keyword› ‹base Call›(speed) ‹to Keyword› ‹30 Number›
  ‹grant Keyword› ‹spell Kind›::‹Fire Entry›, ‹Dodge Entry› ‹* Operator› ‹2 Number›
  ‹require Keyword› ‹each level Keyword› load ‹<= Operator› ‹25% Number› ‹else Conditional› ‹" Text›‹{ Escape›‹this Pronoun›‹} Escape›‹ is  Text›‹\" Escape›‹heavy Text›‹\" Escape›‹" Text›
}
‹entries Keyword› ‹weapon TypeName› {
  ‹| Bar› name            ‹| Bar› heft: ‹heft TypeName›? ‹| Bar› damage ‹| Bar›
  ‹|-----------------|-------------|--------| Bar›
  ‹| Bar›‹ Comrade's Sword  RowStart›‹| Bar› —           ‹| Bar› ‹2d6! Dice›   ‹| Bar› ‹# rare Comment›
}
‹table Keyword› loot {
  ‹| Bar› ‹d% Dice›  ‹| Bar› result         ‹| Bar›
  ‹| Bar› ‹1 Number›‹- Operator›‹4 Number› ‹| Bar› ‹" Text›‹{ Escape›‹2 Number› ‹* Operator› ‹5 Number›‹} Escape›‹ | gp" Text› ‹| Bar›
  ‹| Bar› ‹5 Number›‹+ Operator›  ‹| Bar› ‹roll_on Call›(gems)  ‹| Bar›
}
‹grid Keyword› hefts: ‹heft TypeName›? ‹from Keyword› ‹"hefts.csv" Text›
‹entries Keyword› ‹spell TypeName› ‹from Keyword› ‹"magic.xlsx" Text› {
  ‹page Keyword› ‹"Spells" Text›; ‹decimal Keyword› ‹"," Text›
  name ‹from Keyword› ‹"Spell" Text›, ‹"Source" Text›
  page: ‹Int TypeName›? ‹from Keyword› ‹"Page" Text›  ‹# a field Comment›
  price ‹from Keyword› ‹"Cost" Text› { gp ‹= Operator› ‹100 Number›; ‹"fl. oz" Text› ‹= Operator› ‹1 Number›‹/ Operator›‹16 Number›; ‹in Word› ‹= Operator› ‹1 Number›; ‹Varies Entry› ‹= Operator› ‹none Boolean› }
}
‹table Keyword› belts ‹from Keyword› ‹"belts.csv" Text› { ‹columns Keyword› ‹"Name" Text›, ‹"Price" Text›; price { gp ‹= Operator› ‹1 Number› } }
‹input Keyword› roll: ‹Int TypeName› ‹each level Keyword› ‹in Word› ‹1 Number›‹.. Operator› ‹= Operator› ‹1_000 Number›
‹choice Keyword› feats: [‹feat TypeName›] { budget ‹= Operator› level ‹// Operator› ‹2 Number› }
‹fn Keyword› ‹twice Call›(n: ‹Int TypeName›): ‹Number TypeName› ‹= Operator› ‹let Word› m ‹= Operator› n ‹then Conditional› m ‹* Operator› ‹0.5 Number›
‹section Keyword› ‹Combat Entry› { ‹show Keyword› bab ‹signed ItemWord›; ‹show Keyword› spells: level }
‹character Keyword› ‹Vivi Entry› {
  ‹level Keyword› ‹1 Number›‹.. Operator›‹2 Number› { class ‹= Operator› ‹Mage Entry›; feats ‹-= Operator› [‹Focus Entry›(on ‹= Operator› ‹Axes Entry›)] }
  ‹now Keyword› { ‹Str Entry›.base ‹= Operator› ‹3 Number› }
}
‹test Keyword› ‹"it holds" Text› ‹for Word› ‹Vivi Entry› { ‹expect legal Keyword›; ‹expect illegal Keyword› ‹"x" Text›; ‹expect Keyword› a?.b ‹?? Operator› ‹none Boolean› }
‹amend Keyword› defense ‹= Operator› ‹if Conditional› ‹true Boolean› ‹then Conditional› ‹previous Pronoun› ‹else Conditional› ‹it Pronoun›
‹amend Keyword› ‹talent Kind› ‹Nimble Entry› { ‹remove require Keyword›; ‹remove effect Keyword› ‹Str Entry›.score }
‹replace Keyword› ‹feat Kind› ‹Cleave Entry› {}
‹remove Keyword› ‹class Kind› ‹RedMage Entry›
‹input Keyword› wounds: ‹Int TypeName›? ‹now Keyword› ‹in Word› ‹0 Number›‹.. Operator› ‹= Operator› ‹0 Number›
‹choice Keyword› effects: [‹effect TypeName›] ‹now Keyword› { budget ‹= Operator› now }
‹rule Keyword› ‹Advice Entry› { ‹warn Keyword› ‹" Text›‹{ Escape›left‹} Escape›‹ left" Text› ‹when Conditional› left ‹> Operator› ‹0 Number›; warn ‹+= Operator› ‹1 Number› }
order ‹= Operator› [by ‹for Word› by ‹in Word› [‹1 Number›, ‹2 Number› ‹when Conditional› by] ‹by Order› ‹- Operator›by]
‹section Keyword› ‹Magic Entry› ‹apart Keyword› ‹when Conditional› casts {
  ‹show Keyword› mp ‹of ItemWord› of, percent ‹percent ItemWord›, purse ‹decimal ItemWord›, aim ‹signed ItemWord› ‹of ItemWord› ‹3 Number› ‹rolls ItemWord› ‹d20 Dice› ‹+ Operator› rolls ‹when Conditional› awake
  ‹for Word› c ‹in Word› ‹taken Call›(class) { ‹show Keyword› c.spells ‹" Text›‹{ Escape›c‹} Escape›‹ spells" Text›: level }
}

‹action Keyword› ‹hurt Call›(amount ‹"Damage" Text›: ‹Int TypeName› ‹in Word› ‹0 Number›‹.. Operator› ‹= Operator› ‹min Call›(‹1 Number›, level)) ‹"Take damage" Text› {
  ‹let Word› soaked ‹= Operator› ‹min Call›(temp_hp, amount)
  damage ‹+= Operator› amount ‹- Operator› soaked ‹when Conditional› amount ‹> Operator› ‹0 Number›
  ‹for Word› w ‹in Word› ‹taken Call›(wand) ‹if Conditional› w.charges ‹< Operator› ‹1 Number› { ‹do Keyword› w.recharge() }
  ‹say Keyword› ‹"You take  Text›‹{ Escape›‹throw Call›(‹d6 Dice›)‹} Escape›‹." Text› ‹when Conditional› hp ‹<= Operator› ‹0 Number›
}
‹amend Keyword› ‹kind Keyword› ‹spell TypeName› { ‹amend action Keyword› ‹cast Call›() { ‹require Keyword› mp ‹> Operator› ‹0 Number› ‹else Conditional› ‹"no MP" Text›; ‹do Keyword› ‹previous Pronoun›() } }
‹section Keyword› ‹Play Entry› { ‹show Keyword› ‹do ItemWord› hurt ‹"Ouch" Text›, hp; ‹show Keyword› spells: level, ‹do ItemWord› cast }
‹test Keyword› ‹"casting" Text› { ‹do Keyword› ‹Fire Entry›.cast() ‹throws Keyword› [‹7 Number›]; ‹expect said Keyword› ‹"deals" Text›; ‹expect refused Keyword› ‹"MP" Text›; ‹expect warned Keyword› ‹"low" Text› }
‹kind Keyword› ‹bag TypeName› { ‹input Keyword› wet: ‹Bool TypeName› ‹each pick Keyword› ‹now Keyword› ‹= Operator› ‹false Boolean›; ‹choice Keyword› contents: [‹item TypeName›] ‹now Keyword› { budget ‹= Operator› ‹3 Number› } }
‹amend Keyword› ‹bag Kind› ‹Sack Entry› { ‹amend choice Keyword› contents { budget ‹= Operator› ‹5 Number› } }
‹input Keyword› party: [‹character TypeName›(‹std.d20 Book›)] ‹= Operator› [‹Vivi Entry› ‹from From› ‹gamma Book›, ‹Ada Entry› ‹from Keyword› ‹"heroes.rules" Text›, ‹Bob Entry›]
‹input Keyword› master: ‹character TypeName›? ‹= Operator› ‹Robin Entry› ‹from From› ‹gamma.regulated_hp Book›
‹fn Keyword› ‹nearest Call›(beast: ‹character TypeName›(‹"beasts.rules" Text›), from: ‹Int TypeName›): ‹Int TypeName› ‹= Operator› beast.speed ‹+ Operator› from
