//@ only: dxil
//@ args: -T lib_6_3
GlobalRootSignature a = {"CBV(t0)"};                            //@ error: takes a register such as b0
GlobalRootSignature b = {"CBV(b0, space = 1, space = 2)"};      //@ error: given twice
GlobalRootSignature c = {"SRV(t0) UAV(u0)"};                    //@ error: expected ','
GlobalRootSignature d = {"RootConstants(b0)"};                  //@ error: needs num32BitConstants
GlobalRootSignature e = {"CBV(b0), RootConstants(b0, num32BitConstants = 1)"}; //@ error: given twice to the same stage
GlobalRootSignature f = {"DescriptorTable(SRV(t0), Sampler(s0))"};             //@ error: mixes samplers and views
GlobalRootSignature g = {"DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))"}; //@ error: needs an offset
GlobalRootSignature h = {"UAV(u0, flags = DATA_STATIC | DATA_VOLATILE)"};      //@ error: more than one DATA_ flag
GlobalRootSignature i = {"StaticSampler(s0, mipLODBias = 16)"}; //@ error: mipLODBias
GlobalRootSignature j = {"RootFlags(LOCAL_ROOT_SIGNATURE)"};    //@ error: only a LocalRootSignature
GlobalRootSignature k = {"SRV(t0, offset = 1)"};                //@ error: 'offset' does not belong
GlobalRootSignature empty = {"DescriptorTable(visibility = SHADER_VISIBILITY_ALL)"}; //@ error: at least one range
