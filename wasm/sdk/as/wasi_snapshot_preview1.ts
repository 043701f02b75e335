// AssemblyScript imports a declared function from the module that its file is named after.
export declare function fd_write(fd: u32, spans: usize, count: u32, written: usize): u32;
