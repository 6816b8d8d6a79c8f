//! The kinds of mistake that an edit mends.

/// What an edit changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// What a statement prints around its values.
    Text,
    /// How `printf` or `scanf` converts a value.
    Conversion,
    /// White space that belongs only between items.
    Separator,
    ExtraOutput,
    MissingOutput,
    /// Of a string that is no format.
    Spelling,
    Address,
    /// What a function gives is dropped.
    Result,
    /// A pointer, for the one before or after it in a list.
    Link,
    Semicolon,
    /// `=` for `==`, or the reverse.
    Equals,
    Division,
    Brackets,
    Comparison,
    /// An order for an equality, or the reverse.
    FarComparison,
    /// A case that a condition or a value takes no account of, such as 0.
    Guard,
    Operator,
    OffByOne,
    InitialValue,
    Order,
    Else,
    Break,
    Braces,
    Repetition,
    Type,
    /// All variables of a type, for a wider one.
    Width,
    /// Of an array.
    Size,
    /// A number or a character, for one that is near it.
    Constant,
    Variable,
    Condition,
    Placement,
    /// The last item of a loop is not dealt with.
    AfterLoop,
    ExtraStatement,
    MissingStatement,
    /// A value, for one that has little to do with it.
    Value,
    MissingTerm,
    MissingAssignment,
}

impl EditKind {
    /// From 1 up. The rarer the mistake, the likelier that such an edit passes by chance.
    pub fn rarity(self) -> u32 {
        use EditKind::*;
        match self {
            Text | Conversion | Spelling | Address | Semicolon | Equals => 1,
            Separator | ExtraOutput | MissingOutput | Division | Brackets | Comparison => 2,
            Operator | InitialValue | Order | Else | Break | Braces | Type | Constant => 3,
            OffByOne | Variable | Condition | Repetition | AfterLoop => 4,
            Result | Link | Width | Size => 3,
            Placement | ExtraStatement | FarComparison => 5,
            MissingStatement | Guard => 6,
            Value => 7,
            MissingTerm | MissingAssignment => 8,
        }
    }

    /// Whether it leaves alone all that the program works out.
    pub fn is_about_output(self) -> bool {
        use EditKind::*;
        matches!(self, Text | Conversion | Separator | ExtraOutput | MissingOutput)
    }

    pub(super) fn is_often_repeated(self) -> bool {
        use EditKind::*;
        matches!(
            self,
            Conversion | Spelling | Comparison | Constant | Equals | Operator | OffByOne | Address
        )
    }

    /// What staff group students by.
    pub fn name(self) -> &'static str {
        use EditKind::*;
        match self {
            Text | Spelling => "wording",
            Conversion => "format conversion",
            Separator => "separator",
            ExtraOutput => "extra output",
            MissingOutput => "missing output",
            Address => "address or value",
            Result => "dropped result",
            Link => "wrong link",
            Semicolon => "stray semicolon",
            Equals => "assignment or comparison",
            Division => "integer division",
            Brackets => "precedence",
            Comparison | FarComparison => "comparison",
            Operator => "operator",
            OffByOne => "off by one",
            InitialValue => "initial value",
            Order => "order of values",
            Else | Braces => "branches",
            Break | Repetition | AfterLoop => "end of a loop",
            Type | Width => "type",
            Size => "array size",
            Constant => "constant",
            Variable => "wrong variable",
            Condition | Guard => "condition",
            Placement => "misplaced statement",
            ExtraStatement => "extra statement",
            MissingStatement | MissingAssignment => "missing statement",
            Value | MissingTerm => "formula",
        }
    }

    /// What to look at in the line, without giving the change away.
    pub fn advice(self) -> &'static str {
        use EditKind::*;
        match self {
            Text => {
                "Compare the text that it prints with the expected output, character by character"
            }
            Conversion => "Look at the conversions in its format",
            Separator => "Look at what is printed between items, and after the last one",
            ExtraOutput => "Ask whether the task wants what this prints",
            MissingOutput => "Something more should be printed near this line",
            Spelling => "Check the spelling, and the capitals",
            Result => "Look at what becomes of the function's result",
            Link => "Look at which node each pointer is at",
            MissingTerm => "Look for a part that the formula lacks",
            Address => "Look at which arguments are addresses, and which are values",
            Semicolon => "Look at what this statement really controls",
            Equals => "Look at what is assigned, and what is compared",
            Division => "Look at the types in the division",
            Brackets => "Look at the order in which the operators apply",
            Comparison | FarComparison => "Look at the comparison",
            Guard => "Look for a case that this takes no account of",
            Operator => "Look at the operators",
            OffByOne => "Look for a value that is slightly too large or too small",
            InitialValue => "Look at the value that each variable starts with",
            Order => "Look at the order of the values",
            Else => "Look at which branches can run one after the other",
            Break => "Look at where the loop or the case should end",
            Braces => "Look at which statements belong to this one",
            Repetition => "Look at how many times this should run",
            Type => "Look at the types of the variables",
            Width => "Ask whether these types can hold the largest values",
            Size => "Ask whether the array has room for the largest input",
            Constant => "Look at the constants",
            Variable => "Look at which variables it uses",
            Condition => "Look at the cases that the condition covers",
            Placement => "Look at where this statement stands, and so when it runs",
            AfterLoop => "Look at what is left to do when the loop ends",
            ExtraStatement => "Ask whether this statement should run",
            MissingStatement | MissingAssignment => "A step is missing near this line",
            Value => "Look at the values that it uses",
        }
    }
}
