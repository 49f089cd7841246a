//! Small lists, built from typed commands, that show the interpreter's behaviour beyond the conformance cases.

mod diagnostics;
mod dialects;
mod differences;
mod loading;
mod microcodes;
mod scaled;
mod vertices;
mod walking;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::rdp::{Item, Triangle};
use gfxlens_gbi::{Command, GeometryMode, Matrix, Microcode, Vertex, Viewport};
use gfxlens_rsp::{Problem, Run, Task, run};

const SCREEN: Viewport = Viewport { scale: [640, 480, 511, 0], translate: [640, 480, 511, 0] };
/// With this for a projection, model coordinates of ±1024 reach the edges of the view.
const FLAT: Matrix = Matrix([[64, 0, 0, 0], [0, 64, 0, 0], [0, 0, 64, 0], [0, 0, 0, 1 << 16]]);

/// Memory that holds only what has been put into it.
struct Scene {
    microcode: Microcode,
    rdram: Rdram,
    end: u32,
}

impl Scene {
    fn new(microcode: Microcode) -> Self {
        Self { microcode, rdram: Rdram::new(), end: 0 }
    }

    fn next_address(&self) -> SegmentedAddr {
        SegmentedAddr(self.end)
    }

    fn put(&mut self, bytes: &[u8]) -> SegmentedAddr {
        let address = self.next_address();
        self.rdram.write(PhysicalAddr::new(self.end), bytes);
        self.end += bytes.len().next_multiple_of(8) as u32;
        address
    }

    /// Adds the end.
    fn list(&mut self, commands: &[Command]) -> SegmentedAddr {
        let words = commands.iter().chain([&Command::End]).map(|command| self.microcode.encode(command).unwrap());
        self.put(&words.flat_map(u64::to_be_bytes).collect::<Vec<_>>())
    }

    fn vertices(&mut self, vertices: &[Vertex]) -> Command {
        let address = self.put(vertices.iter().map(Vertex::encode).collect::<Vec<_>>().as_flattened());
        Command::Vertices { address, first: 0, count: vertices.len() as u8 }
    }

    /// Each point gets a colour and texture coordinates of its own.
    fn points(&mut self, points: &[[i16; 3]]) -> Command {
        let vertex = |(&position, index): (_, u8)| Vertex {
            position,
            flag: 0,
            st: [i16::from(index) * 100, i16::from(index % 3) * 700],
            color: [index * 15, 255 - index * 9, index % 4 * 80, 255],
        };
        self.vertices(&points.iter().zip(0..).map(vertex).collect::<Vec<_>>())
    }

    fn matrix(&mut self, matrix: &Matrix, projection: bool, push: bool) -> Command {
        Command::Matrix { address: self.put(&matrix.encode()), projection, load: true, push }
    }

    /// A call that sets up smooth, depth-tested drawing over the whole screen.
    fn camera(&mut self, projection: &Matrix) -> Command {
        let commands = [
            Command::Viewport { address: self.put(&SCREEN.encode()) },
            self.matrix(projection, true, false),
            self.matrix(&Matrix::IDENTITY, false, false),
            Command::set_geometry_mode(GeometryMode::SHADE | GeometryMode::SHADING_SMOOTH | GeometryMode::ZBUFFER),
        ];
        Command::Call { address: self.list(&commands) }
    }

    fn task(&mut self, commands: &[Command]) -> Task {
        Task { microcode: self.microcode, ..Task::new(self.list(commands)) }
    }

    fn run(&mut self, commands: &[Command]) -> Run {
        let task = self.task(commands);
        run(&self.rdram, &task)
    }
}

/// An RDP command that shows that it was reached.
fn marker(value: u32) -> Command {
    gfxlens_gbi::rdp::Command::SetFillColor { value }.into()
}

fn markers(run: &Run) -> Vec<u32> {
    run.stream.iter().filter_map(|item| if let Item::Word(word) = item { Some(*word as u32) } else { None }).collect()
}

fn triangles(run: &Run) -> Vec<Triangle> {
    run.stream
        .iter()
        .filter_map(|item| if let Item::Triangle(triangle) = item { Some(*triangle) } else { None })
        .collect()
}

fn problems(run: &Run) -> Vec<Problem> {
    run.diagnostics.iter().map(|diagnostic| diagnostic.problem).collect()
}
