// Runs a SPIR-V compute shader, whose entry point is `main`, on the first Vulkan device.
//
//     dispatch SHADER [BINDING DESCRIPTOR_TYPE WIDTH FILE]...
//
// Every binding is in set 0. A file holds a resource's bytes, and is given what the shader leaves there. Texels are
// four floats, WIDTH of them to a row of an image. Samplers are nearest and clamped. One thread group runs, unless the
// variable DISPATCH_GROUPS has three other numbers.

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(call) require((call) == VK_SUCCESS, #call)
#define INFO(Type, TAG, ...) &(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TAG, __VA_ARGS__}

enum { MOST_RESOURCES = 32, TEXEL = 16 };
static const VkFormat FORMAT = VK_FORMAT_R32G32B32A32_SFLOAT;
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

typedef struct {
    const char *path;
    char *memory;
    size_t rows, row_size, row_pitch;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Resource;

static VkPhysicalDevice adapter;
static VkDevice device;
static VkCommandBuffer commands;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "dispatch: failed: %s\n", what);
    exit(1);
}

static size_t file_size(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    size_t size = ftell(file);
    fclose(file);
    return size;
}

// Opens the device with every core feature that it has.
static void open_device(void) {
    VkInstance instance;
    VkApplicationInfo *application = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    CHECK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), 0, &instance));
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &adapter) >= 0 && count == 1, "finding a device");

    void *features = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    features = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = features);
    features = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = features);
    features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = features);
    vkGetPhysicalDeviceFeatures2(adapter, features);
    VkDeviceQueueCreateInfo *queue =
        INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    CHECK(vkCreateDevice(adapter, INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features,
                                       .queueCreateInfoCount = 1, .pQueueCreateInfos = queue), 0, &device));

    VkCommandPool pool;
    CHECK(vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), 0, &pool));
    CHECK(vkAllocateCommandBuffers(device, INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = pool, .commandBufferCount = 1), &commands));
    CHECK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
}

static VkDeviceMemory allocate_mapped(VkMemoryRequirements needs, Resource *resource) {
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(adapter, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & wanted) != wanted)
        require(++type < offered.memoryTypeCount, "finding memory that the host can see");
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                                        .memoryTypeIndex = type), 0, &memory));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&resource->memory));
    return memory;
}

static void create_buffer(Resource *resource, size_t size) {
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    VkBuffer buffer;
    VkMemoryRequirements needs;
    CHECK(vkCreateBuffer(device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), 0, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    CHECK(vkBindBufferMemory(device, buffer, allocate_mapped(needs, resource), 0));
    CHECK(vkCreateBufferView(device, INFO(BufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO, .buffer = buffer,
                                          .format = FORMAT, .range = VK_WHOLE_SIZE), 0, &resource->texels));
    resource->buffer = (VkDescriptorBufferInfo){buffer, 0, size};
    resource->rows = 1;
    resource->row_size = size;
}

static void create_image(Resource *resource, size_t size, uint32_t width) {
    VkImage image;
    VkMemoryRequirements needs;
    VkSubresourceLayout layout;
    resource->row_size = TEXEL * width;
    resource->rows = size / resource->row_size;
    CHECK(vkCreateImage(device, INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT,
                                     .extent = {width, resource->rows, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                                     .tiling = VK_IMAGE_TILING_LINEAR, .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                     .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT), 0, &image));
    vkGetImageMemoryRequirements(device, image, &needs);
    CHECK(vkBindImageMemory(device, image, allocate_mapped(needs, resource), 0));
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, &layout);
    resource->memory += layout.offset;
    resource->row_pitch = layout.rowPitch;
    resource->image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    CHECK(vkCreateImageView(device, INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image, .format = FORMAT,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = WHOLE_IMAGE), 0,
                            &resource->image.imageView));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, 0, 0, 0, 1,
                         INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .image = image, .subresourceRange = WHOLE_IMAGE,
                              .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED, .newLayout = VK_IMAGE_LAYOUT_GENERAL));
}

static void create_sampler(Resource *resource) {
    const VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    CHECK(vkCreateSampler(device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .addressModeU = clamp,
                                       .addressModeV = clamp), 0, &resource->image.sampler));
}

typedef enum { FROM_FILE, TO_FILE } Direction;

static void transfer(const Resource *resource, Direction direction) {
    FILE *file = fopen(resource->path, direction == TO_FILE ? "wb" : "rb");
    require(file != NULL, resource->path);
    for (size_t index = 0; index < resource->rows; index++) {
        char *row = resource->memory + index * resource->row_pitch;
        size_t size = resource->row_size;
        require((direction == TO_FILE ? fwrite(row, size, 1, file) : fread(row, size, 1, file)) == 1, resource->path);
    }
    fclose(file);
}

static void bind_pipeline(const char *path, VkPipelineLayout layout) {
    size_t size = file_size(path);
    Resource code = {.path = path, .memory = malloc(size), .rows = 1, .row_size = size};
    transfer(&code, FROM_FILE);
    VkShaderModule module;
    VkPipeline pipeline;
    CHECK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                            .pCode = (uint32_t *)code.memory), 0, &module));
    VkPipelineShaderStageCreateInfo *stage = INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    CHECK(vkCreateComputePipelines(device, 0, 1, INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                                      .stage = *stage, .layout = layout), 0, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
}

static VkPipelineLayout bind_descriptors(uint32_t count, VkWriteDescriptorSet *writes) {
    VkDescriptorSetLayoutBinding bindings[MOST_RESOURCES];
    VkDescriptorPoolSize sizes[MOST_RESOURCES];
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorType type = writes[i].descriptorType;
        bindings[i] = (VkDescriptorSetLayoutBinding){writes[i].dstBinding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, 0};
        sizes[i] = (VkDescriptorPoolSize){type, 1};
    }
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    CHECK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = count, .pBindings = bindings), 0, &set_layout));
    CHECK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                              .pSetLayouts = &set_layout), 0, &layout));
    CHECK(vkCreateDescriptorPool(device, INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                              .poolSizeCount = count, .pPoolSizes = sizes), 0, &pool));
    CHECK(vkAllocateDescriptorSets(device, INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                                .descriptorPool = pool, .descriptorSetCount = 1,
                                                .pSetLayouts = &set_layout), &set));
    for (uint32_t i = 0; i < count; i++) writes[i].dstSet = set;
    vkUpdateDescriptorSets(device, count, writes, 0, 0);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, 0);
    return layout;
}

static void run(void) {
    VkQueue queue;
    uint32_t x = 1, y = 1, z = 1;
    const char *groups = getenv("DISPATCH_GROUPS");
    require(!groups || sscanf(groups, "%u, %u, %u", &x, &y, &z) == 3, "reading DISPATCH_GROUPS");
    vkCmdDispatch(commands, x, y, z);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT), 0, 0, 0, 0);
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), 0));
    CHECK(vkQueueWaitIdle(queue));
}

int main(int argument_count, char **arguments) {
    static Resource resources[MOST_RESOURCES];
    static VkWriteDescriptorSet writes[MOST_RESOURCES];
    uint32_t count = (argument_count - 2) / 4;
    require(argument_count % 4 == 2 && count <= MOST_RESOURCES, "reading the arguments");
    open_device();
    for (uint32_t i = 0; i < count; i++) {
        char **words = arguments + 2 + 4 * i;
        Resource *resource = &resources[i];
        VkDescriptorType type = atoi(words[1]);
        resource->path = words[3];
        if (type == VK_DESCRIPTOR_TYPE_SAMPLER) create_sampler(resource);
        else if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) create_image(resource, file_size(words[3]), atoi(words[2]));
        else create_buffer(resource, file_size(words[3]));
        transfer(resource, FROM_FILE);
        writes[i] = *INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstBinding = atoi(words[0]), .descriptorCount = 1,
                          .descriptorType = type, .pBufferInfo = &resource->buffer, .pImageInfo = &resource->image,
                          .pTexelBufferView = &resource->texels);
    }
    bind_pipeline(arguments[1], bind_descriptors(count, writes));
    run();
    for (uint32_t i = 0; i < count; i++) transfer(&resources[i], TO_FILE);
    return 0;
}
