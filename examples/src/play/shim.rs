#![allow(warnings)]
use tumult::*;
pub struct SaveFile;
impl SaveFile { pub fn read(_:&std::path::Path)->Result<Self>{todo!()} pub fn dimensions(&self)->usize{2} pub fn write(&self,_:&std::path::Path)->Result<()>{todo!()} }
pub trait A: Sized { fn save(&self)->Result<SaveFile>{todo!()} fn load(_:&SaveFile)->Result<Self>{todo!()} }
impl<S:Dimension> A for Simulation<S>{}
pub trait B { fn substeps(&self)->u32{4} fn set_substeps(&mut self,_:u32)->Result<()>{Ok(())} fn allows_sleep(&self)->bool{true} fn set_sleep(&mut self,_:bool){} fn set_timed(&mut self,_:bool){} }
impl<S:collide::Geometry,K:dynamics::Kernels<S>> B for dynamics::World<S,K>{}
