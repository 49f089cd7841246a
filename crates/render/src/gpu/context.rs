//! A wgpu device, and the few things that a compute shader needs from it.

use std::sync::{Arc, OnceLock, mpsc};

use bytemuck::Pod;
use gfxlens_shaders::programs::Program;
use wgpu::util::DeviceExt;
use wgpu::{Buffer, BufferUsages, ComputePipeline};

use crate::{Adapter, DeviceError};

/// The pixel pipeline binds two more than wgpu's default allows. Desktop adapters all have at least 16.
const STORAGE_BUFFERS: u32 = 10;
/// wgpu refuses a binding that is too small for one element, even if nothing reads it.
const LEAST_BUFFER_BYTES: usize = 512;

/// An open adapter.
#[derive(Debug)]
pub struct Context {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    /// wgpu reports errors to a callback. The first one stands for the rest.
    failure: Arc<OnceLock<String>>,
}

impl Context {
    /// Opens the fastest adapter. wgpu's environment variables, such as `WGPU_BACKEND`, apply.
    pub fn new(wanted: Adapter) -> Result<Self, DeviceError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // In debug builds the default asks for validation layers and shader debug information, which take seconds.
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let request = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        let adapter = pollster::block_on(request).map_err(|_| DeviceError::NoAdapter)?;
        let info = adapter.get_info();
        if wanted == Adapter::Hardware && info.device_type == wgpu::DeviceType::Cpu {
            return Err(DeviceError::NoAdapter);
        }
        let required_limits = wgpu::Limits {
            max_storage_buffers_per_shader_stage: STORAGE_BUFFERS,
            ..wgpu::Limits::downlevel_defaults()
        };
        let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request)
            .map_err(|error| DeviceError::Failed { adapter: info.name.clone(), cause: error.to_string() })?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("the device was lost: {cause}"))));
        Ok(Self { device, queue, info, failure })
    }

    /// What the adapter is.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// Compiles entry points of a shader.
    pub fn compile<const N: usize>(&self, program: Program, entry_points: [&str; N]) -> [ComputePipeline; N] {
        let source = wgpu::ShaderSource::Wgsl(program.iter().map(|(_, text)| *text).collect());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        entry_points.map(|entry_point| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            })
        })
    }

    /// Copies values to a new buffer.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Buffer {
        let contents = if values.is_empty() { &[0; LEAST_BUFFER_BYTES] } else { bytemuck::cast_slice(values) };
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// Starts a shader. The buffers are bound in order, from 0.
    pub fn dispatch(&self, pipeline: &ComputePipeline, buffers: &[&Buffer], [across, down]: [u32; 2]) {
        let entries = (0..).zip(buffers);
        let entries =
            entries.map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        });
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(across, down, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for all that was started.
    pub fn finish(&self) -> Result<(), DeviceError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| self.failed(error))?;
        self.failure.get().map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    /// Waits for all that was started, and fills each slice from the start of its buffer.
    pub fn download(&self, transfers: &mut [(&Buffer, &mut [u32])]) -> Result<(), DeviceError> {
        let size = transfers.iter().map(|(_, words)| size_of_val(*words) as u64).sum();
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut offset = 0;
        for (buffer, words) in transfers.iter() {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, offset, size_of_val(*words) as u64);
            offset += size_of_val(*words) as u64;
        }
        self.queue.submit([encoder.finish()]);

        // Another thread's wait may be the one that runs the callback, so ours alone does not prove that it has run.
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.finish()?;
        mapped.recv().map_err(|error| self.failed(error))?.map_err(|error| self.failed(error))?;
        let view = staging.get_mapped_range(..).map_err(|error| self.failed(error))?;
        let mut rest = &view[..];
        for (_, words) in transfers {
            let bytes;
            (bytes, rest) = rest.split_at(size_of_val(*words));
            bytemuck::cast_slice_mut(words).copy_from_slice(bytes);
        }
        Ok(())
    }

    fn failed(&self, cause: impl ToString) -> DeviceError {
        let cause = self.failure.get().cloned().unwrap_or_else(|| cause.to_string());
        DeviceError::Failed { adapter: self.info.name.clone(), cause }
    }
}
