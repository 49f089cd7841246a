//! Control flow. A uniform branch stays a branch; a varying one narrows the mask of running lanes.

use naga::{Block, Expression, Function, Handle, Span, Statement, SwitchCase, SwitchValue};

use crate::Translated;
use crate::expression::{Operand, Scope};
use crate::kernel::Writer;
use crate::place::Place;
use crate::value::{Scalar, Value};

/// A varying branch of at most this many operations costs less to run than to test for.
const CHEAP_BRANCH_LINES: usize = 24;

/// A Rust label that a `break` or `return` leaves by. All running lanes must leave together.
#[derive(Clone)]
struct Exit {
    label: String,
    mask_depth: usize,
}

/// One inlined call.
struct Call<'a> {
    function: &'a Function,
    scope: Scope<'a>,
    result: Option<Place>,
    on_return: Exit,
    on_break: Vec<Exit>,
    /// Whether nothing follows the current statement in the function.
    at_end: bool,
}

impl Writer<'_> {
    pub(crate) fn inline(&mut self, function: &Function, arguments: Vec<Operand>) -> Translated<Option<Value>> {
        let result = function.result.as_ref().map(|result| self.zero(result.ty)).transpose()?;
        let result = result.map(|zero| Place::Variable(self.declare(&zero)));
        let on_return = self.open_labelled("{");
        let mut scope = Scope::new(&function.expressions, arguments);
        for (_, variable) in function.local_variables.iter() {
            let initial = match variable.init {
                Some(init) => self.value(&scope, init)?,
                None => self.zero(variable.ty)?,
            };
            let slots = self.declare(&initial);
            scope.variables.push(slots);
        }
        let mut call = Call { function, scope, result, on_return, on_break: Vec::new(), at_end: true };
        self.block(&mut call, &function.body)?;
        self.close();
        call.result.map(|result| self.load(&result)).transpose()
    }

    fn open_labelled(&mut self, opening: &str) -> Exit {
        let label = self.fresh_name("'exit");
        self.lines.push(format!("{label}: {opening}"));
        Exit { label, mask_depth: self.masks.len() }
    }

    fn close(&mut self) {
        self.lines.push("}".to_owned());
    }

    fn leave(&mut self, exit: &Exit, keyword: &str) -> Translated<()> {
        if self.masks.len() != exit.mask_depth {
            return self.refuse(format!("`{keyword}` under a condition that differs between lanes"));
        }
        self.lines.push(format!("break {};", exit.label));
        Ok(())
    }

    fn block(&mut self, call: &mut Call, block: &Block) -> Translated<()> {
        let block_at_end = call.at_end;
        for (index, (statement, span)) in block.span_iter().enumerate() {
            call.at_end = block_at_end && index + 1 == block.len() && !matches!(statement, Statement::Loop { .. });
            if span.is_defined() {
                self.span = *span;
            }
            self.statement(call, statement, *span)?;
        }
        call.at_end = block_at_end;
        Ok(())
    }

    fn statement(&mut self, call: &mut Call, statement: &Statement, span: Span) -> Translated<()> {
        match statement {
            Statement::Emit(range) => {
                for handle in range.clone() {
                    let result = self.evaluate(&call.scope, handle)?;
                    call.scope.results.insert(handle, result);
                }
            }
            Statement::Block(block) => self.block(call, block)?,
            Statement::If { condition, accept, reject } => {
                let condition = self.scalar(&call.scope, *condition)?;
                if condition.is_uniform() {
                    self.lines.push(format!("if {} {{", condition.rust));
                    self.block(call, accept)?;
                    self.lines.push("} else {".to_owned());
                    self.block(call, reject)?;
                    self.close();
                } else {
                    let otherwise = self.invert(&condition);
                    self.varying_branch(call, condition, accept, span)?;
                    self.varying_branch(call, otherwise, reject, span)?;
                }
            }
            Statement::Switch { selector, cases } => self.switch(call, *selector, cases)?,
            Statement::Loop { body, continuing, break_if: None } => {
                self.costly_steps += 1;
                call.on_break.push(self.open_labelled("loop {"));
                self.block(call, body)?;
                self.block(call, continuing)?;
                call.on_break.pop();
                self.close();
            }
            Statement::Break => self.leave(call.on_break.last().unwrap_or(&call.on_return), "break")?,
            Statement::Return { value } => {
                if let (Some(result), Some(value)) = (&call.result, value) {
                    let value = self.value(&call.scope, *value)?;
                    self.store(result, &value)?;
                }
                if !call.at_end {
                    self.leave(&call.on_return, "return")?;
                }
            }
            Statement::Store { pointer, value } => {
                let (place, value) = (self.place(&call.scope, *pointer)?, self.value(&call.scope, *value)?);
                self.store(&place, &value)?;
            }
            Statement::Call { function, arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.operand(&call.scope, argument));
                let arguments = arguments.collect::<Translated<_>>()?;
                let value = self.inline(&self.module.functions[*function], arguments)?;
                call.scope.results.extend(result.zip(value.map(Operand::Value)));
            }
            _ => return self.refuse("this statement has no translation"),
        }
        Ok(())
    }

    fn varying_branch(&mut self, call: &mut Call, condition: Scalar, block: &Block, whole_if: Span) -> Translated<()> {
        if block.is_empty() {
            return Ok(());
        }
        let mask = match self.masks.last().cloned() {
            Some(outer) => self.both(&outer, &condition),
            None => condition,
        };
        let (opening, costly_before) = (self.lines.len(), self.costly_steps);
        self.lines.push(format!("if lanes::any({}) {{", mask.rust));
        self.masks.push(mask);
        self.claim_variables(call, whole_if);
        self.block(call, block)?;
        self.masks.pop();
        if self.costly_steps == costly_before && self.lines.len() - opening <= CHEAP_BRANCH_LINES {
            self.lines[opening] = "{".to_owned();
        }
        self.close();
        Ok(())
    }

    /// naga lifts every variable to the top of its function. Those that the source declares inside this `if` belong to
    /// its lanes alone, and so may stay uniform.
    fn claim_variables(&mut self, call: &Call, whole_if: Span) {
        let variables = &call.function.local_variables;
        for ((handle, _), slots) in variables.iter().zip(&call.scope.variables) {
            let ranges = variables.get_span(handle).to_range().zip(whole_if.to_range());
            if ranges.is_some_and(|(declared, whole)| whole.start < declared.start && declared.end < whole.end) {
                slots.leaves().into_iter().for_each(|slot| self.slot_depths[slot.id] = self.masks.len());
            }
        }
    }

    fn switch(&mut self, call: &mut Call, selector: Handle<Expression>, cases: &[SwitchCase]) -> Translated<()> {
        let selector = self.scalar(&call.scope, selector)?;
        if !selector.is_uniform() {
            return self.refuse("`switch` on a value that differs between lanes");
        }
        call.on_break.push(self.open_labelled(&format!("{{ match {} {{", selector.rust)));
        // naga writes `case 1, 2:` as an empty case that falls through. Rust needs the default last.
        let mut arms: Vec<_> = cases.split_inclusive(|case| !case.fall_through).collect();
        arms.sort_by_key(|arm| arm.iter().any(|case| case.value == SwitchValue::Default));
        for arm in arms {
            let patterns = arm.iter().map(|case| match case.value {
                SwitchValue::I32(value) => value.to_string(),
                SwitchValue::U32(value) => (value as i32).to_string(),
                SwitchValue::Default => "_".to_owned(),
            });
            self.lines.push(format!("{} => {{", patterns.collect::<Vec<_>>().join(" | ")));
            arm.iter().try_for_each(|case| self.block(call, &case.body))?;
            self.close();
        }
        call.on_break.pop();
        self.lines.push("}}".to_owned());
        Ok(())
    }
}
