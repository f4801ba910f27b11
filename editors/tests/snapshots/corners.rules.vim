‹# Keywords are names where `=`, `:`, `.` or an effect's operator follows. Comment›
table ‹= Operator› ‹1 Number›
test ‹"A label" Text› ‹= Operator› ‹2 Number›
‹amend Keyword› table ‹= Operator› ‹3 Number›
‹kind Keyword› ‹option TypeName› {
  input: ‹Int TypeName›
  cap ‹+= Operator› level
  grant.size ‹:= Operator› ‹2 Number›
  ‹grant Keyword› ‹Fire Entry›,
    ‹Ice Entry›
}
‹option Kind› ‹Größe Entry›

‹# Dice, and words that only start like them. Comment›
rolls ‹= Operator› [‹4d6kh3 Dice›, (level ‹// Operator› ‹10 Number›)‹d6 Dice›, ‹d6! Dice›, ‹d6 Dice›‹!= Operator›‹d8 Dice›, d20_bonus]

‹# Statements that run on. Comment›
total ‹= Operator› first ‹+ Operator›
  level
  ‹# between two lines Comment›
  ‹- Operator› table
late ‹= Operator› ‹if Conditional› slow
  ‹then Conditional› ‹sum Call›(
    cap ‹for Word› cap ‹in Word› caps
  )
  ‹else Conditional› order

‹# Pasted from a book. Comment›
pasted ‹= Operator› ‹3 Number› ‹× Operator› ‹4 Number› ‹− Operator› ‹2 Number›
quoted ‹= Operator› ‹“a  Text›‹{ Escape›‹1 Number›‹} Escape›‹ b” Text›
plain ‹= Operator› ‹"a “b” # c" Text›

‹# Less usual ways to write things. Comment›
‹table Keyword› prices ‹"Prices" Text› {
  ‹| Bar› ‹Item Entry›'s level ‹| Bar› cost ‹"Cost" Text›: ‹Int TypeName› ‹| Bar›
  ‹| :----------- | ---------------: | Bar›
  ‹| Bar› ‹1 Number›            ‹| Bar› ‹1_000d4 Dice›          ‹| Bar›
}
‹table Keyword› {
  ‹| Bar› level ‹+ Operator› ‹1 Number› ‹| Bar› best   ‹| Bar›
  ‹| Bar› ‹.. Operator›‹9 Number›       ‹| Bar› ‹2d20kh Dice› ‹| Bar›
}
‹section Keyword› ‹Totals Entry›
{
  ‹show Keyword› total ‹"In all" Text› ‹signed ItemWord›,
    late,
}
‹test Keyword› ‹"pasted" Text› { ‹expect Keyword› ‹– Operator›‹2 Number› ‹< Operator› ‹0 Number› }

‹# The words of actions are names too. Comment›
‹action Kind› ‹Dodge Entry› ‹"Dodge" Text› { say ‹= Operator› ‹1 Number›; do: ‹Int TypeName› }
action ‹= Operator› do ‹+ Operator› throws
‹section Keyword› ‹Words Entry› { ‹show Keyword› do, do ‹signed ItemWord› }
