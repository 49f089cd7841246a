//! WGSL's operators and built-in functions on scalars, in terms of the few that the runtime has.

use naga::{BinaryOperator, MathFunction, UnaryOperator};

use crate::Translated;
use crate::kernel::Writer;
use crate::value::{Kind, Scalar, Shape};

/// The name of the signed or the unsigned form of a function.
fn by_sign(function: &str, operand: &Scalar) -> String {
    format!("{function}_{}", if operand.kind == Kind::Signed { "signed" } else { "unsigned" })
}

impl Writer<'_> {
    /// Calls a runtime function: the scalar one if it can, else the one for lanes.
    fn call(&mut self, function: &str, operands: &[&Scalar], result: Kind) -> Scalar {
        let (module, shape, operands): (_, _, Vec<_>) = if operands.iter().all(|operand| operand.is_uniform()) {
            ("scalar", Shape::Uniform, operands.iter().map(|operand| operand.rust.clone()).collect())
        } else {
            ("lanes", Shape::Varying, operands.iter().map(|operand| operand.in_lanes()).collect())
        };
        self.bind(format!("{module}::{function}({})", operands.join(", ")), result, shape)
    }

    fn call_by_sign(&mut self, function: &str, a: &Scalar, b: &Scalar, result: Kind) -> Scalar {
        self.call(&by_sign(function, a), &[a, b], result)
    }

    /// Not every level can shift each lane by its own count, so a uniform count has functions of its own.
    fn shift(&mut self, function: &str, a: &Scalar, count: &Scalar) -> Scalar {
        if a.is_uniform() || !count.is_uniform() {
            return self.call(function, &[a, count], a.kind);
        }
        self.bind(format!("lanes::{function}_all({}, {})", a.in_lanes(), count.rust), a.kind, Shape::Varying)
    }

    pub(crate) fn both(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        self.call("both", &[a, b], Kind::Bool)
    }

    pub(crate) fn either(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        self.call("either", &[a, b], Kind::Bool)
    }

    pub(crate) fn invert(&mut self, a: &Scalar) -> Scalar {
        self.call("invert", &[a], Kind::Bool)
    }

    pub(crate) fn select(&mut self, condition: &Scalar, accept: &Scalar, reject: &Scalar) -> Scalar {
        if accept.kind != Kind::Bool {
            return self.call("select", &[condition, accept, reject], accept.kind);
        }
        let otherwise = self.invert(condition);
        let (accepted, rejected) = (self.both(condition, accept), self.both(&otherwise, reject));
        self.either(&accepted, &rejected)
    }

    pub(crate) fn convert(&mut self, a: &Scalar, kind: Kind) -> Scalar {
        match (a.kind == Kind::Bool, kind == Kind::Bool) {
            (true, false) => self.select(a, &Scalar::constant(1, kind), &Scalar::constant(0, kind)),
            (false, true) => self.binary(BinaryOperator::NotEqual, a, &Scalar::constant(0, a.kind)),
            _ => a.with_kind(kind),
        }
    }

    pub(crate) fn unary(&mut self, operator: UnaryOperator, a: &Scalar) -> Scalar {
        match operator {
            UnaryOperator::Negate => self.call("sub", &[&Scalar::constant(0, a.kind), a], a.kind),
            UnaryOperator::LogicalNot => self.invert(a),
            UnaryOperator::BitwiseNot => self.call("xor", &[a, &Scalar::constant(-1, a.kind)], a.kind),
        }
    }

    pub(crate) fn binary(&mut self, operator: BinaryOperator, a: &Scalar, b: &Scalar) -> Scalar {
        use BinaryOperator as Op;
        let is_bool = a.kind == Kind::Bool;
        if let (Op::Add | Op::Subtract, Shape::Ramp, Shape::Uniform) | (Op::Add, Shape::Uniform, Shape::Ramp) =
            (operator, a.shape, b.shape)
        {
            let [a, b] = [a, b].map(|operand| Scalar::uniform(&operand.rust, operand.kind));
            return Scalar { shape: Shape::Ramp, ..self.binary(operator, &a, &b) };
        }
        let mut inverse_of = |opposite| {
            let result = self.binary(opposite, a, b);
            self.invert(&result)
        };
        match operator {
            Op::NotEqual => inverse_of(Op::Equal),
            Op::LessEqual => inverse_of(Op::Greater),
            Op::GreaterEqual => inverse_of(Op::Less),
            Op::Equal if is_bool => {
                let not_b = self.invert(b);
                self.select(a, b, &not_b)
            }
            Op::Equal => self.call("equal", &[a, b], Kind::Bool),
            Op::Less => self.call_by_sign("less", a, b, Kind::Bool),
            Op::Greater => self.call_by_sign("less", b, a, Kind::Bool),
            Op::Add => self.call("add", &[a, b], a.kind),
            Op::Subtract => self.call("sub", &[a, b], a.kind),
            Op::Multiply => self.call("mul", &[a, b], a.kind),
            Op::Divide => self.call_by_sign("div", a, b, a.kind),
            Op::Modulo => {
                let quotient = self.binary(Op::Divide, a, b);
                let whole = self.binary(Op::Multiply, &quotient, b);
                let remainder = self.binary(Op::Subtract, a, &whole);
                let zero = Scalar::constant(0, a.kind);
                let by_zero = self.binary(Op::Equal, b, &zero);
                self.select(&by_zero, &zero, &remainder)
            }
            Op::And if !is_bool => self.call("and", &[a, b], a.kind),
            Op::InclusiveOr if !is_bool => self.call("or", &[a, b], a.kind),
            Op::And | Op::LogicalAnd => self.both(a, b),
            Op::InclusiveOr | Op::LogicalOr => self.either(a, b),
            Op::ExclusiveOr => self.call("xor", &[a, b], a.kind),
            Op::ShiftLeft => self.shift("shl", a, b),
            Op::ShiftRight => self.shift(&by_sign("shr", a), a, b),
        }
    }

    pub(crate) fn math(&mut self, function: MathFunction, operands: &[&Scalar]) -> Translated<Scalar> {
        Ok(match (function, operands) {
            (MathFunction::Min, [a, b]) => self.call_by_sign("min", a, b, a.kind),
            (MathFunction::Max, [a, b]) => self.call_by_sign("max", a, b, a.kind),
            (MathFunction::Clamp, [a, low, high]) => {
                let raised = self.call_by_sign("max", a, low, a.kind);
                self.call_by_sign("min", &raised, high, a.kind)
            }
            (MathFunction::Abs, [a]) if a.kind == Kind::Signed => {
                let negated = self.unary(UnaryOperator::Negate, a);
                self.call_by_sign("max", a, &negated, a.kind)
            }
            (MathFunction::CountLeadingZeros, [a]) => self.call("leading_zeros", &[a], a.kind),
            (MathFunction::FirstLeadingBit, [a]) if a.kind == Kind::Signed => {
                let sign = self.binary(BinaryOperator::ShiftRight, a, &Scalar::constant(31, Kind::Unsigned));
                let unlike_sign = self.binary(BinaryOperator::ExclusiveOr, a, &sign);
                self.highest_set_bit(&unlike_sign)
            }
            (MathFunction::FirstLeadingBit, [a]) => self.highest_set_bit(a),
            (MathFunction::FirstTrailingBit, [a]) => {
                let negated = self.unary(UnaryOperator::Negate, a);
                let lowest = self.binary(BinaryOperator::And, a, &negated);
                self.highest_set_bit(&lowest)
            }
            _ => return self.refuse(format!("the function {function:?} has no translation")),
        })
    }

    /// Gives -1 for zero, as WGSL does.
    fn highest_set_bit(&mut self, a: &Scalar) -> Scalar {
        let zeros = self.call("leading_zeros", &[a], a.kind);
        self.call("sub", &[&Scalar::constant(31, a.kind), &zeros], a.kind)
    }
}
